"""What a well is worth in a battle: one entry from each of some small tables, summed.

An entry is in rows of attack, so a rating reads as the rows that the well will yet send, less its risk.
"""

from typing import NamedTuple

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.stack import (
    END,
    FIRST,
    KINDS,
    SPAN,
    T_PIECE,
    Integers,
    Stack,
    below,
    copy,
    full_rows,
    height_of,
    occupied_rows,
    remove_rows,
    stamp,
)
from ai.tetris.kernels.surface import NO_SLOT, POINTING_DOWN, find_t_slot, find_well, measure_surface
from games.tetris.motion import MARGIN

# A well is a stack and then these fields. RISEN rows lie under the stack, with holes that are not yet known.
SPARE, CHAIN, COMBO, WAITING, RISEN = range(SPAN, SPAN + 5)
MAX_ENTRIES = 48
_POINTING_RIGHT, _POINTING_LEFT = 1, 3
_SLOT_KINDS, _T_WAITS = 8, 5


class Table(NamedTuple):
    name: str
    first: int
    size: int
    slope: float | None
    """If the entries count something, a first guess of what each one more is worth."""


TABLES: list[Table] = []


def _table(name: str, size: int, slope: float | None = None) -> int:
    TABLES.append(Table(name, sum(table.size for table in TABLES), size, slope))
    return TABLES[-1].first


_RESERVES = _table("hold and back to back", 2 * KINDS)
_COMBO = _table("combo", 8 * 3)
_GARBAGE = _table("garbage", 16, -0.1)
_MIDDLE = _table("height", 24, -0.1)
_TOP = _table("height", 24, -0.1)
_MASS = _table("height", 24, 0)
_BURIED = _table("height", 8 * 8)
_LOW = _table("perfect clear", 5 * 20)
_T_SLOTS = _table("T-slots", 2 * _SLOT_KINDS * _T_WAITS)
_TRIPLES = _table("surface", 4 * 9 * 9)
_QUADS = _table("surface", 5 * 5 * 5)
_BUMPS = _table("surface", 32, -0.1)
_STEEPNESS = _table("surface", 32, -0.1)
_GAPS = _table("surface", 32, -0.1)
_WELL = _table("well", 5 * 6)
_CAVITIES = _table("holes", 12, -1)
_OVERHANGS = _table("holes", 8, -0.5)
_RAGGED_ROWS = _table("holes", 12, -0.5)
_CLEAN_ROWS = _table("digging", 16, 0)
_COVER = _table("digging", 32, -0.1)
_OVERBURDEN = _table("digging", 24, 0)
_NEXT_HOLES = _table("digging", 2 * 4 * 8)
SIZE = sum(table.size for table in TABLES)


@inline_kernel
def middle_height(stack: Stack) -> int:
    """Returns the height of the columns over which pieces appear."""
    return height_of(stack[FIRST + 3] | stack[FIRST + 4] | stack[FIRST + 5] | stack[FIRST + 6])


@inline_kernel
def _find_upright_slot(stack: Stack) -> tuple[int, int, int]:
    """Returns the rotation, column and level of a T that could kick down under an overhang, for a triple."""
    for column in range(FIRST + 1, END - 1):
        row = height_of(stack[column])
        left, right = stack[column - 1], stack[column + 1]
        roofed = max(left, right)
        if row < 3 or roofed >> row - 3 & 0b11111 != 0b10000:
            continue
        if stack[column] >> row - 2 & 1 == 0 and min(left, right) >> row == 0:
            if right > left:
                return _POINTING_LEFT, column, row - 3 + MARGIN
            return _POINTING_RIGHT, column - 2, row - 3 + MARGIN
    return NO_SLOT, NO_SLOT, NO_SLOT


@inline_kernel
def _spend_t_slot(stack: Stack) -> tuple[int, bool]:
    """Returns a slot's kind, or 0, and whether it was ready. If so it is played, lest it pass for damage."""
    column, level = find_t_slot(stack)
    rotation, kind = POINTING_DOWN, 1
    if column == NO_SLOT:
        rotation, column, level = _find_upright_slot(stack)
        kind = 4
    if column == NO_SLOT:
        return 0, False
    stamp(stack, T_PIECE, rotation, column, level)
    rows = full_rows(stack)
    if popcount(rows) >= 2:
        remove_rows(stack, rows)
    else:
        stamp(stack, T_PIECE, rotation, column, level)
    return kind + popcount(rows), popcount(rows) >= 2


@inline_kernel
def _step(stack: Stack, column: int, most: int) -> int:
    """Returns the rise to the next column, within `most` either way, counted from the steepest fall."""
    return min(max(height_of(stack[column + 1]) - height_of(stack[column]), -most), most) + most


@inline_kernel
def _surface(stack: Stack, entries: Integers, count: int) -> tuple[int, int]:
    """Lists the shape of the top. Returns the new count, and the rows that only the lowest column lacks."""
    for offset in range(4):
        # The right half shares the left half's entries, as in a mirror.
        left, right = FIRST + offset, END - 2 - offset
        table = _TRIPLES + 81 * offset
        entries[count] = table + 9 * _step(stack, left, 4) + _step(stack, left + 1, 4)
        entries[count + 1] = table + 80 - 9 * _step(stack, right, 4) - _step(stack, right - 1, 4)
        count += 2
    first, second = _step(stack, FIRST, 2), _step(stack, FIRST + 1, 2)
    for column in range(FIRST + 2, END - 1):
        third = _step(stack, column, 2)
        entries[count] = _QUADS + 25 * first + 5 * second + third
        first, second = second, third
        count += 1

    well, occupied = find_well(stack)
    open_rows = occupied & ~below(height_of(stack[well]))
    bumps, squared, _, gaps, ready = measure_surface(stack, well, open_rows)
    ready = min(ready, 5)
    entries[count] = _BUMPS + min(bumps, 31)
    entries[count + 1] = _STEEPNESS + min(squared >> 2, 31)
    entries[count + 2] = _GAPS + min(gaps, 31)
    entries[count + 3] = _WELL + 6 * min(well - FIRST, END - 1 - well) + ready
    return count + 4, ready


@inline_kernel
def _holes(stack: Stack, entries: Integers, count: int) -> tuple[int, int]:
    """Lists what lies under the top. Returns the new count, and the upright runs of holes."""
    cavities = overhangs = cover = hole_rows = one_empty = two_empty = 0
    for column in range(FIRST, END):
        here = stack[column]
        two_empty |= one_empty & ~here
        one_empty |= ~here
        holes = below(height_of(here)) ^ here
        cavities += popcount(holes & here >> 1)
        overhangs += popcount(holes >> height_of(min(stack[column - 1], stack[column + 1])))
        cover += min(height_of(here) - height_of(holes), 6) if holes else 0
        hole_rows |= holes
    entries[count] = _CAVITIES + min(cavities, 11)
    entries[count + 1] = _OVERHANGS + min(overhangs, 7)
    entries[count + 2] = _RAGGED_ROWS + min(popcount(hole_rows & two_empty), 11)
    entries[count + 3] = _CLEAN_ROWS + min(popcount(hole_rows & ~two_empty), 15)
    entries[count + 4] = _COVER + min(cover, 31)
    count += 5
    # Digging goes from the top down, so the two highest cavities matter most.
    for order in range(2):
        if not hole_rows:
            break
        row = height_of(hole_rows)
        shaft = overburden = 0
        for column in range(FIRST, END):
            overburden += popcount(stack[column] >> row)
            shaft = max(shaft, 0 if stack[column] >> row - 1 & 1 else stack[column])
        floor = height_of(shaft & below(row))
        entries[count] = (
            _NEXT_HOLES + 32 * order + 8 * min(row - floor - 1, 3) + min(popcount(shaft >> row) - 1, 7)
        )
        count += 1
        if order == 0:
            entries[count] = _OVERBURDEN + min(overburden >> 2, 23)
            count += 1
        hole_rows &= below(floor)
    return count, cavities


@kernel
def describe(well: Integers, t_wait: int, stack: Stack, entries: Integers) -> int:
    """Lists the entries that apply, and returns how many. `t_wait`, from 1 to 4, says how far off a T is."""
    copy(well, stack)
    garbage = well[WAITING] + well[RISEN]
    top, cells = height_of(occupied_rows(stack)), 0
    for column in range(FIRST, END):
        cells += popcount(stack[column])
    entries[0] = _RESERVES + KINDS * well[CHAIN] + max(well[SPARE], 0)
    entries[1] = _GARBAGE + min(garbage, 15)
    entries[2] = _MIDDLE + min(middle_height(stack) + garbage, 23)
    entries[3] = _TOP + min(top + garbage, 23)
    count = 4
    for order in range(2):
        kind, was_ready = _spend_t_slot(stack)
        wait = 0 if well[SPARE] == T_PIECE and order == 0 else t_wait
        entries[count] = _T_SLOTS + (order * _SLOT_KINDS + kind) * _T_WAITS + wait
        count += 1
        if not was_ready:
            break
    count, ready = _surface(stack, entries, count)
    count, cavities = _holes(stack, entries, count)
    entries[count] = _MASS + min(cells // 9 + garbage, 23)
    entries[count + 1] = _COMBO + 3 * min(well[COMBO], 7) + min(ready, 2)
    entries[count + 2] = _BURIED + 8 * min((top + garbage) // 3, 7) + min(cavities, 7)
    entries[count + 3] = _LOW + 20 * top + cells // 2
    return count + 3 + (top <= 4 and garbage + cavities + cells % 2 == 0)
