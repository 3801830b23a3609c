"""Guideline points, levels and gravity."""

from functools import lru_cache

from games.tetris.motion import Spin

TETRIS = 4
LINES_PER_LEVEL = 10
SOFT_ROW_POINTS = 1
HARD_ROW_POINTS = 2
COMBO_POINTS = 50
CLEAR_POINTS: dict[Spin, tuple[int, ...]] = {
    None: (0, 100, 300, 500, 800),
    "mini": (100, 200, 400),
    "full": (400, 800, 1200, 1600),
}
PERFECT_CLEAR_POINTS = (0, 800, 1200, 1800, 2000)
CHAINED_PERFECT_TETRIS_POINTS = 3200

_FASTEST_LEVEL = 19
MAX_ROWS_PER_SECOND = 20 * 60


def level_of(lines: int) -> int:
    return 1 + lines // LINES_PER_LEVEL


@lru_cache(maxsize=64)
def rows_per_second(level: int) -> float:
    steps = min(level, _FASTEST_LEVEL) - 1
    return min((0.8 - 0.007 * steps) ** -steps, MAX_ROWS_PER_SECOND)


def is_difficult(rows: int, spin: Spin) -> bool:
    """Whether a clear starts or carries on a back-to-back chain."""
    return rows == TETRIS or (rows > 0 and spin is not None)


def lock_points(rows: int, spin: Spin, back_to_back: bool, combo: int, perfect: bool) -> int:
    """What a lock earns at level 1, drops aside. `back_to_back` and `combo` are as they stood before it."""
    points = CLEAR_POINTS[spin][rows]
    chained = back_to_back and is_difficult(rows, spin)
    if chained:
        points += points // 2
    if perfect:
        points += CHAINED_PERFECT_TETRIS_POINTS if chained and rows == TETRIS else PERFECT_CLEAR_POINTS[rows]
    return points + (COMBO_POINTS * combo if rows else 0)
