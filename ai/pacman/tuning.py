"""The champion's tuned constants, for each kind of ghost. Costs are in points."""

from typing import NamedTuple

from games.pacman.state import State

MIN_PACK = 3
MIN_CELLS_PER_GHOST = 40
MAX_NETWORK_CELLS = 400
"""The routes' tables grow with the square of a maze's open cells."""


class Tuning(NamedTuple):
    move_cost: float = 1.0
    """Above the rules' 1 where every further move is a further risk."""
    death_cost: float = 4000.0
    blocked_cost: float = 10.0
    """Of a route that a ghost is sure to get in the way of."""
    blocked_moves: int = 12
    pursuit_range: int = 0
    """Routes go round approaching ghosts that are nearer than this."""
    wait_cost: float = 6.0
    """Of waiting by a capsule until the ghosts stand differently."""
    refuge_worth: float = 0.0
    """Of a saved capsule as a way out, for each pellet in its share of those that are left."""
    stalking_range: int = 5
    """How far he goes out of his way for an ambush."""
    hunt_futures: int = 24

    # The survival search: see LIMITS in kernels/safety.py.
    rounds: int = 20
    min_escape: int = 10
    radius: int = 16
    cornered: float = 0.2
    relief: float = 0.6
    tolerance: float = 1e-5


TUNINGS = {
    "random": Tuning(),
    "directional": Tuning(
        move_cost=7.0,
        death_cost=9000.0,
        blocked_cost=25.0,
        pursuit_range=12,
        stalking_range=10,
        hunt_futures=12,
        rounds=28,
        min_escape=16,
        radius=26,
        cornered=0.4,
        relief=0.8,
    ),
    "arcade": Tuning(
        move_cost=6.0,
        death_cost=10_000.0,
        blocked_cost=100.0,
        blocked_moves=20,
        wait_cost=200.0,
        stalking_range=10,
        hunt_futures=8,
        rounds=30,
    ),
}
NETWORK_TUNING = TUNINGS["directional"]._replace(move_cost=14.0, refuge_worth=6.0)


def suits_network(state: State) -> bool:
    """Returns whether the danger network is used: against a pack of directional ghosts in a roomy maze.

    The plain search seldom loses to fewer ghosts, and in a crowded maze it wins as often and scores more.
    """
    ghosts, cells = len(state.ghosts), len(state.board.passages)
    is_directional = state.rules == "classroom" and state.ghost_policy == "directional"
    return (
        is_directional and ghosts >= MIN_PACK and MIN_CELLS_PER_GHOST * ghosts <= cells <= MAX_NETWORK_CELLS
    )


def tuning_for(state: State) -> Tuning:
    if suits_network(state):
        return NETWORK_TUNING
    return TUNINGS["arcade" if state.rules == "arcade" else state.ghost_policy]
