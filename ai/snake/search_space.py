"""Snake for the depth-limited searches."""

from ai.search.space import SearchSpace
from games.grid import Direction
from games.snake.state import SnakeState

MAX_APPLE_CELLS = 7


class SnakeSpace(SearchSpace[SnakeState, Direction]):
    def successors(
        self, state: SnakeState, action: Direction, moves_left: int
    ) -> list[tuple[float, SnakeState]]:
        """Tries the next apple on a few evenly spread cells, since there may be thousands."""
        every = self.rules.successors(state, action)
        count = min(len(every), MAX_APPLE_CELLS)
        return [(1 / count, every[(2 * index + 1) * len(every) // (2 * count)][1]) for index in range(count)]
