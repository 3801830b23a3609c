"""Ultimate for the depth-limited searches."""

from ai.search.space import SearchSpace
from games.ultimate import UltimateState


class UltimateSpace(SearchSpace[UltimateState, int]):
    node_limit = 200_000
