"""A battle for the depth-limited searches."""

from collections.abc import Sequence

from ai.search.space import SearchSpace
from games.chance import Chance
from games.tetris.state import Action
from games.tetris_versus.state import Battle


class VersusSpace(SearchSpace[Battle, Action]):
    node_limit = 5000

    def successors(self, state: Battle, action: Action, moves_left: int) -> Sequence[tuple[float, Battle]]:
        """One deal stands for all, since no search reaches past the previews. So does one garbage hole."""
        return [(1.0, self.rules.step(state, action, Chance(0)))]
