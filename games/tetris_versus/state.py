"""A battle: two Tetris wells, and the garbage that waits under each."""

from typing import NamedTuple

from games.tetris.state import TetrisState


class Side(NamedTuple):
    well: TetrisState
    incoming: tuple[int, ...] = ()
    """The rows of each attack that waits to rise here, the oldest first."""
    wins: int = 0
    pieces: int = 0
    """Placed in the whole battle."""
    attack: int = 0
    """The rows that its clears have been worth in the whole battle, whether they cancelled or were sent."""


class Battle(NamedTuple):
    sides: tuple[Side, Side]
    turn: int = 0
    rounds: int = 1
    """How many a side must win."""
    pps: float = 2.0
    ticks: int = 0
    moves: int = 0
    idle_moves: int = 0
    """Moves since the last attack."""
    draws: int = 0

    @property
    def own(self) -> Side:
        """The side that is to move."""
        return self.sides[self.turn]

    @property
    def rival(self) -> Side:
        return self.sides[1 - self.turn]

    def with_sides(self, own: Side, rival: Side) -> "Battle":
        return self._replace(sides=(rival, own) if self.turn else (own, rival))
