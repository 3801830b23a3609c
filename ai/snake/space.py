"""What a snake can reach, worked out on Python's big integers with one bit a cell."""

from functools import lru_cache

from games.snake.state import SnakeState


def room_after(state: SnakeState, target: int) -> tuple[bool, int]:
    """Returns whether the tail can be reached once the head is on `target`, and how many free cells can.

    A snake that can reach its tail cannot be trapped: body and path make a loop that it can always follow.
    """
    width = state.width
    body = state.packed if divmod(target, width) == state.apple else state.packed[:-1]
    not_first, not_last = _inner_columns(width, state.height)

    def spread(cells: int) -> int:
        return cells | (cells & not_last) << 1 | (cells & not_first) >> 1 | cells << width | cells >> width

    free = (not_first | not_last) & ~_bits(body, state.area)
    before, reached = 0, 1 << target
    while reached != before:
        before, reached = reached, spread(reached) & free
    finds_tail = not body or bool(spread(reached) >> ord(body[-1]) & 1)
    return finds_tail, reached.bit_count() - 1


@lru_cache(maxsize=4)
def _bits(packed: str, area: int) -> int:
    digits = bytearray(b"0" * area)
    for cell in map(ord, packed):
        digits[cell] = ord("1")
    return int(digits[::-1], 2)


@lru_cache(maxsize=8)
def _inner_columns(width: int, height: int) -> tuple[int, int]:
    first = sum(1 << row * width for row in range(height))
    board = (1 << width * height) - 1
    return board ^ first, board ^ first << width - 1
