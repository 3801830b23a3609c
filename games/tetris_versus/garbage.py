"""What a clear is worth, as MinusKelvin's Cold Clear counts it, and how garbage is cancelled and rises."""

from collections.abc import Sequence

from games.tetris.board import EMPTY, FIELD_HEIGHT, WIDTH, board_of, trimmed
from games.tetris.motion import Spin
from games.tetris.scoring import is_difficult
from games.tetris.state import TetrisState

CLEAR_ATTACK = (0, 0, 1, 2, 4)
T_SPIN_ATTACK = (0, 2, 4, 6)
BACK_TO_BACK_ATTACK = 1
COMBO_ATTACK = (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)
"""By the clears in a row before this one. The last value holds from there on."""
PERFECT_CLEAR_ATTACK = 10
GARBAGE = "#"


def attack_of(rows: int, spin: Spin, back_to_back: bool, combo: int, perfect: bool) -> int:
    """Returns the rows that a lock sends. `back_to_back` and `combo` are as they stood before it."""
    if not rows:
        return 0
    if perfect:
        return PERFECT_CLEAR_ATTACK
    chain = BACK_TO_BACK_ATTACK if back_to_back and is_difficult(rows, spin) else 0
    clear = T_SPIN_ATTACK[rows] if spin == "full" else CLEAR_ATTACK[rows]
    return clear + chain + COMBO_ATTACK[min(combo, len(COMBO_ATTACK) - 1)]


def cancel(incoming: tuple[int, ...], attack: int) -> tuple[tuple[int, ...], int]:
    """Sets an attack against waiting garbage, the oldest first, and returns what is left of each."""
    left = []
    for rows in incoming:
        cancelled = min(rows, attack)
        attack -= cancelled
        if rows > cancelled:
            left.append(rows - cancelled)
    return tuple(left), attack


def risen(well: TetrisState, incoming: Sequence[int], holes: Sequence[int]) -> TetrisState:
    """Returns the well with each attack under its stack. It is lost if a block leaves the field."""
    rows = list(well.rows)
    for count, hole in zip(incoming, holes, strict=True):
        rows += [GARBAGE * hole + EMPTY + GARBAGE * (WIDTH - 1 - hole)] * count
    kept = trimmed(rows[-FIELD_HEIGHT:])
    return well._replace(
        rows=kept, board=board_of(kept), locked_out=well.locked_out or len(rows) > FIELD_HEIGHT
    )
