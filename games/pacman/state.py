"""The state of a game under either set of rules."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from games.grid import DIRECTIONS, Cell, Direction
from games.pacman.layouts import Layout
from games.pacman.maze import Maze, Place, Rows

RuleSet = Literal["classroom", "arcade"]
GhostPolicy = Literal["random", "directional"]
Action = Literal["up", "down", "left", "right", "stop"]

ACTIONS: tuple[Action, ...] = (*DIRECTIONS, "stop")
USUAL_GHOSTS = 4
MAX_GHOSTS = 6
PELLET_POINTS = 10
GHOST_POINTS = 200
CELL_CENTRE = 50

Choose = Callable[[int, Sequence[Direction], Sequence[float] | None], Direction]
"""Settles a ghost's choice, given its index, two or more ways, and their odds unless they are even."""


class Ghost(NamedTuple):
    at: tuple[Any, Any]
    """A cell; under classroom rules, a scared ghost may be halfway between two."""
    heading: Direction | None = None
    scared: int = 0
    """Moves of fright left."""

    # The rest is for arcade rules.
    progress: int = CELL_CENTRE
    """Gains the ghost's speed each round, and pays 100 for a step."""
    reversing: bool = False
    eyes: bool = False
    waiting: int = 0
    """Pellets still to be eaten, once it is next in line, before it leaves the house."""


class State(NamedTuple):
    rules: RuleSet
    board: Maze
    ghost_policy: GhostPolicy
    pellets: int
    capsules: int
    pacman: Cell
    heading: Direction | None
    ghosts: tuple[Ghost, ...]
    score: int = 0
    caught: bool = False
    moves: int = 0
    idle_moves: int = 0
    draws: int = 0

    # The rest is for arcade rules.
    lives: int = 1
    level: int = 1
    levels: int = 1
    clock: int = 0
    """Rounds of scatter and chase in this life and level."""
    ghosts_eaten: int = 0
    """Since the last capsule."""
    fruit: int = 0
    """Rounds for which the fruit stays."""
    refill: Layout | None = None

    @property
    def maze(self) -> Rows:
        return self.board.draw(self.pellets, self.capsules)

    @property
    def full_maze(self) -> Rows:
        """The maze as each level starts."""
        return self.board.draw(self.refill.pellets, self.refill.capsules) if self.refill else self.maze

    @property
    def pellet_cells(self) -> tuple[Cell, ...]:
        return self.board.cells(self.pellets)

    @property
    def capsule_cells(self) -> tuple[Cell, ...]:
        return self.board.cells(self.capsules)

    def distance(self, start: Place, end: Place) -> float:
        """Returns the steps between two places, round walls and through tunnels."""
        return self.board.distance(start, end)

    @property
    def cleared(self) -> bool:
        return not self.pellets and not (self.capsules and self.rules == "arcade")
