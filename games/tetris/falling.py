"""The piece in play between its spawn and its lock, with the count that limits lock delay."""

from dataclasses import dataclass
from typing import Any

from games.tetris.motion import Motion
from games.tetris.pieces import Cells, Pose, cells_at
from games.tetris.placements import is_legal
from games.tetris.state import Placement, TetrisState

LOCK_DELAY = 0.5
LOCK_RESETS = 15


@dataclass(slots=True)
class Falling:
    state: TetrisState
    motion: Motion
    pose: Pose
    lowest: int
    rests: bool = False
    """On the stack or the floor. A piece under research rules hovers until it is dropped."""
    kick: int | None = None
    """The kick of the last motion, if that was a turn."""
    soft_rows: int = 0
    has_landed: bool = False
    resets: int = 0
    lock_in: float = LOCK_DELAY
    sunk: float = 0.0
    """The part of a row that gravity has pulled it so far."""

    @classmethod
    def spawned(cls, state: TetrisState) -> "Falling":
        piece = cls(state, Motion(state.board, state.piece), state.active, state.active.y)
        piece.has_landed = piece.rests = piece._is_blocked_below()
        return piece

    @property
    def out_of_resets(self) -> bool:
        return self.resets >= LOCK_RESETS and self.rests

    def can_press(self, key: str) -> bool:
        return self.motion.press(self.pose, key) is not None

    def press(self, key: str, *, by_gravity: bool = False) -> bool:
        """Shifts, turns or lowers the piece, if there is room."""
        result = self.motion.press(self.pose, key)
        if result is None:
            return False
        self.pose, self.kick = result
        self.rests = self._is_blocked_below()
        if key == "down":
            self.soft_rows += not by_gravity
        elif self.has_landed:
            self.resets += 1
            self.lock_in = LOCK_DELAY
        if self.pose.y < self.lowest:
            self.lowest, self.has_landed, self.resets, self.lock_in = self.pose.y, False, 0, LOCK_DELAY
        if self.rests:
            self.has_landed, self.sunk = True, 0.0
        return True

    def landing(self) -> Cells:
        x, y, rotation = self.pose
        return cells_at(self.state.piece, Pose(x, y - self.motion.fall(self.pose), rotation))

    def placement(self) -> Placement:
        """The action of a hard drop from here."""
        if self.state.rules == "research":
            return Placement(self.landing())
        hard_rows = self.motion.fall(self.pose)
        spin = None if hard_rows else self.motion.spin(self.pose, self.kick)
        placement = Placement(self.landing(), spin, self.soft_rows, hard_rows)
        height_lost = max(0, self.state.active.y - self.pose.y)
        if self.soft_rows <= height_lost or is_legal(self.state, placement):
            return placement
        # Rows that a kick handed back are not paid for twice.
        return placement._replace(soft_rows=height_lost)

    def view(self) -> dict[str, Any]:
        x, y, rotation = self.pose
        return {"pose": {"x": x, "y": y, "rotation": rotation}, "fall": self.motion.fall(self.pose)}

    def _is_blocked_below(self) -> bool:
        return self.state.rules == "guideline" and not self.motion.fall(self.pose)
