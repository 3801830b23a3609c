"""What the ratings of Tetris and of Tetris versus both measure on the top of a stack."""

from ai.kernels.compiler import inline_kernel
from ai.kernels.intrinsics import popcount, trailing_zeros
from ai.tetris.kernels.stack import END, FIRST, WALL, Stack, height_of
from games.tetris.motion import MARGIN

POINTING_DOWN = 2
NO_SLOT = -1


@inline_kernel
def find_t_slot(stack: Stack) -> tuple[int, int]:
    """Returns the column and level of a T that could turn in under an overhang, pointing down."""
    for middle in range(FIRST + 1, END - 1):
        left, right = stack[middle - 1], stack[middle + 1]
        low, high = min(left, right), max(left, right)
        row = height_of(low)
        # One shoulder is open to the sky, and the other lies under the overhang.
        if high << 1 >> row & 0b111 == 0b101 and stack[middle] << 1 >> row == 0:
            return middle - 1, row - 1 + MARGIN
    return NO_SLOT, NO_SLOT


@inline_kernel
def find_well(stack: Stack) -> tuple[int, int]:
    """Returns the lowest column, and the rows that any column occupies."""
    well, lowest, occupied = FIRST, WALL, 0
    for column in range(FIRST, END):
        occupied |= stack[column]
        if stack[column] < lowest:
            well, lowest = column, stack[column]
    return well, occupied


@inline_kernel
def measure_surface(stack: Stack, well: int, rows: int) -> tuple[int, int, int, int, int]:
    """Returns the sums of the steps between columns and of their squares, and then three counts.

    They are the dips between equal columns, the gaps in `rows`, and the rows that lack only `well`.
    """
    bumps = squared = notches = gaps = 0
    others = WALL
    previous = height_of(stack[FIRST + 1 if well == FIRST else FIRST])
    for column in range(FIRST, END):
        left, here, right = stack[column - 1], stack[column], stack[column + 1]
        gaps += popcount(left & ~here & rows)
        notches += (height_of(left) == height_of(right)) & (height_of(here) < height_of(left))
        # The well is meant to be deep, so the surface is measured across it.
        top = previous if column == well else height_of(here)
        bumps += abs(top - previous)
        squared += (top - previous) ** 2
        previous = top
        others &= WALL if column == well else here
    return bumps, squared, notches, gaps, trailing_zeros(~(others >> height_of(stack[well])))
