"""The champion's tuned constants, for each kind of ghost. Costs are in points."""

from typing import NamedTuple

from games.pacman.state import State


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


def tuning_for(state: State) -> Tuning:
    return TUNINGS["arcade" if state.rules == "arcade" else state.ghost_policy]
