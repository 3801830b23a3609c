"""Tetris for the depth-limited searches."""

from collections.abc import Sequence

from ai.search.space import SearchSpace
from games.chance import Chance
from games.tetris.state import Action, TetrisState


class TetrisSpace(SearchSpace[TetrisState, Action]):
    node_limit = 10_000

    def successors(
        self, state: TetrisState, action: Action, moves_left: int
    ) -> Sequence[tuple[float, TetrisState]]:
        """Branches on the next deal only if the search could place it. Otherwise one deal stands for all."""
        if moves_left > len(state.queue):
            return self.rules.successors(state, action)
        return [(1.0, self.rules.step(state, action, Chance(0)))]
