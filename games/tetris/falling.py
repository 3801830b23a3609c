"""The piece in play between its spawn and its lock, with the count that limits lock delay."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from games.driver import View
from games.tetris.motion import Motion
from games.tetris.pieces import Pose, cells_at
from games.tetris.placements import is_legal
from games.tetris.state import Placement, TetrisState

LOCK_DELAY_TICKS = 500
MAX_LOCK_RESETS = 15

_motion = lru_cache(maxsize=512)(Motion)


class Falling(Struct, frozen=True):
    """Each method takes the state in which this piece is falling."""

    pose: Pose
    lowest: int
    rests: bool
    """On the stack or the floor. A piece under research rules hovers until it is dropped."""
    has_landed: bool
    kick: int | None = None
    """The kick of the last motion, if that was a turn."""
    soft_rows: int = 0
    resets: int = 0
    lock_in: int = LOCK_DELAY_TICKS
    sunk: float = 0.0
    """The part of a row that gravity has pulled it so far."""

    @classmethod
    def spawned(cls, state: TetrisState) -> "Falling":
        rests = _rests(state, state.active)
        return cls(state.active, state.active.y, rests, has_landed=rests)

    @property
    def locks(self) -> bool:
        return self.rests and (self.resets >= MAX_LOCK_RESETS or self.lock_in <= 0)

    def pressed(self, state: TetrisState, key: str, *, by_gravity: bool = False) -> "Falling | None":
        """Returns the piece shifted, turned or lowered, or None if there is no room."""
        result = _motion(state.board, state.piece).press(self.pose, key)
        if result is None:
            return None
        pose, kick = result
        piece = replace(self, pose=pose, kick=kick, rests=_rests(state, pose))
        if key == "down":
            piece = replace(piece, soft_rows=self.soft_rows + (not by_gravity))
        elif self.has_landed:
            piece = replace(piece, resets=self.resets + 1, lock_in=LOCK_DELAY_TICKS)
        if pose.y < self.lowest:
            piece = replace(piece, lowest=pose.y, has_landed=False, resets=0, lock_in=LOCK_DELAY_TICKS)
        return replace(piece, has_landed=True, sunk=0.0) if piece.rests else piece

    def placement(self, state: TetrisState) -> Placement:
        """Returns the action of a hard drop from here."""
        motion = _motion(state.board, state.piece)
        hard_rows = motion.fall(self.pose)
        cells = cells_at(state.piece, self.pose._replace(y=self.pose.y - hard_rows))
        if state.rules == "research":
            return Placement(cells)
        spin = None if hard_rows else motion.spin(self.pose, self.kick)
        placement = Placement(cells, spin, self.soft_rows, hard_rows)
        height_lost = max(0, state.active.y - self.pose.y)
        if self.soft_rows <= height_lost or is_legal(state, placement):
            return placement
        # Rows that a kick handed back are not paid for twice.
        return placement._replace(soft_rows=height_lost)

    def view(self, state: TetrisState) -> View:
        return {"pose": self.pose._asdict(), "fall": _motion(state.board, state.piece).fall(self.pose)}


def _rests(state: TetrisState, pose: Pose) -> bool:
    return state.rules == "guideline" and not _motion(state.board, state.piece).fall(pose)
