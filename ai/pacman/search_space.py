"""Pac-Man for the depth-limited searches."""

from ai.search.space import SearchSpace
from games.pacman.state import Action, State
from games.rules import Outcome


class PacmanSpace(SearchSpace[State, Action]):
    node_limit = 20_000
    """Low, since an evaluation that measures the way to every pellet is slow."""

    def outcome(self, state: State) -> Outcome | None:
        """Counts any lost life as a loss, and any cleared level as a win."""
        return "loss" if state.caught else "win" if state.cleared else None
