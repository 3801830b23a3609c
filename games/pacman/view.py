"""How fast a state is shown, and what its ghosts are up to, for a renderer that knows no rules."""

from functools import lru_cache

from games.driver import View
from games.pacman import arcade
from games.pacman.levels import level_of
from games.pacman.state import State

WARNING_SECONDS = 2
CLASSROOM_ROUNDS_PER_SECOND = 6


def rounds_per_second(state: State) -> float:
    return level_of(state.level).rounds_per_second if state.rules == "arcade" else CLASSROOM_ROUNDS_PER_SECOND


@lru_cache(maxsize=512)  # Each key asks again.
def view_of(state: State) -> View:
    view: View = {"warning": WARNING_SECONDS * rounds_per_second(state)}
    if state.rules == "arcade":
        play = arcade.Round(state)
        view["ghosts"] = [_intent(play, index) for index in range(len(state.ghosts))]
        view["fruit_at"] = state.board.fruit_cell
    return view


def _intent(play: arcade.Round, index: int) -> View:
    """The way that a ghost will go next, if that is known, and the cell that it aims at, if any."""
    ghost = play.ghosts[index]
    if ghost.eyes or ghost.waiting:
        return {"next": None, "target": None}
    ways = play.ways_of(index)
    aims = not ghost.scared and ghost.at not in play.maze.way_out
    return {"next": ways[0] if len(ways) == 1 else None, "target": play.target_of(index) if aims else None}
