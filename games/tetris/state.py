"""A Tetris state, and the actions that change it."""

from typing import Final, Literal, NamedTuple

from games.tetris.board import Rows, mask_of
from games.tetris.motion import Spin
from games.tetris.pieces import Cells, Pose, cells_at, spawn_pose
from games.tetris.scoring import level_of

RuleSet = Literal["guideline", "research"]
Mode = Literal["marathon", "sprint", "versus"]
MAX_SCORE = 2**53 - 1
"""The score stops at the largest whole number that a browser can hold."""


class Placement(NamedTuple):
    """Where a piece locks, as sorted cells, and how it got there. Research rules count no rows."""

    cells: Cells
    spin: Spin = None
    soft_rows: int | None = None
    hard_rows: int | None = None


HOLD: Final = "hold"
Action = Placement | Literal["hold"]


class Sprint(NamedTuple):
    """What a sprint has taken so far."""

    ticks: int = 0
    pieces: int = 0
    keys: int = 0
    faults: int = 0
    """Shifts and turns beyond the fewest that would have done."""
    splits: tuple[int, ...] = ()
    """The clock at each tenth line."""


class TetrisState(NamedTuple):
    rules: RuleSet
    height: int
    goal: int
    rows: Rows
    board: int
    """`rows` as bits."""
    piece: str
    queue: str
    hold: str | None = None
    lines: int = 0
    score: int = 0
    tetrises: int = 0
    bag: str = ""
    """The pieces of this bag that are not yet dealt. When it is empty, the next deal opens a new one."""
    combo: int = 0
    """How many locks in a row have cleared something."""
    back_to_back: bool = False
    hold_used: bool = False
    active: Pose = Pose(0, 0, 0)
    locked_out: bool = False
    moves: int = 0
    idle_moves: int = 0
    draws: int = 0
    mode: Mode = "marathon"
    sprint: Sprint | None = None

    @property
    def level(self) -> int:
        return level_of(self.lines) if self.mode == "marathon" else 1

    @property
    def previews(self) -> int:
        return len(self.queue)


def entry_pose(rules: RuleSet, board: int, piece: str, height: int) -> Pose:
    """Where a new piece is first seen. Under research rules it hovers, with room to turn."""
    spawn = spawn_pose(piece, height)
    if rules == "research":
        return Pose(spawn.x, height, 0)
    lower = Pose(spawn.x, spawn.y - 1, 0)
    return spawn if overlaps(board, piece, spawn) or overlaps(board, piece, lower) else lower


def overlaps(board: int, piece: str, pose: Pose) -> bool:
    return bool(board & mask_of(cells_at(piece, pose)))
