"""A game as the depth-limited searches see it."""

from collections.abc import Iterable, Sequence
from typing import Generic

from games.rules import A, Outcome, Rules, S


class SearchSpace(Generic[S, A]):
    """The rules as they are. A game's package may offer a subclass, as `SEARCH_SPACE`, that suits it more."""

    node_limit = 100_000
    """The positions that one search may visit: a second or two of plain Python."""

    def __init__(self, rules: Rules[S, A]) -> None:
        self.rules = rules

    def actions(self, state: S) -> Sequence[A]:
        return self.rules.actions(state)

    def successors(self, state: S, action: A, moves_left: int) -> Iterable[tuple[float, S]]:
        """Returns (probability, state) pairs, for a search that will make `moves_left` more moves."""
        return self.rules.successors(state, action)

    def outcome(self, state: S) -> Outcome | None:
        """Returns the first seat's result, wherever a search should stop."""
        return self.rules.outcome(state)
