"""Three agents that rate a stack by a weighted sum of features, in plain Python."""

from abc import abstractmethod
from collections.abc import Sequence
from operator import mul
from statistics import fmean
from typing import ClassVar

from ai.agent import Agent, Decision, Turn
from ai.parameters import param
from ai.tetris import explain
from ai.tetris.endings import may_end, result_of
from ai.tetris.explain import Rated
from ai.tetris.features import DELLACHERIE_FEATURES, GREEDY_FEATURES, dellacherie_features, greedy_features
from games.tetris.board import ROW, clear_rows, full_row_marks, mask_of, straight_drops
from games.tetris.pieces import PIECES, Cells
from games.tetris.state import Action, Placement, TetrisState

TOO_HIGH = -1e6
"""Added for a piece that sticks out above the well, so that any other placement is preferred."""
ENDING = 1e7
"""Added for a placement that wins at once, and taken off for one that loses at once."""

TetrisTurn = Turn[TetrisState, Action]


class FeatureAgent(Agent):
    game = "tetris"
    feature_names: ClassVar[Sequence[str]]

    @abstractmethod
    def signed_weights(self) -> Sequence[float]: ...

    @abstractmethod
    def features(self, board: int, cells: Cells, height: int) -> Sequence[float]: ...

    def rate(self, board: int, landings: Sequence[Cells], height: int) -> list[float]:
        weights, features = self.signed_weights(), self.features
        too_high = 1 << height * ROW
        return [
            sum(map(mul, weights, features(board, cells, height))) + TOO_HIGH * (mask_of(cells) >= too_high)
            for cells in landings
        ]

    def rank(self, turn: TetrisTurn) -> Rated:
        """Returns the placements with their ratings, best first."""
        placements = [action for action in turn.actions if isinstance(action, Placement)]
        ratings = self.rate(turn.state.board, [each.cells for each in placements], turn.state.height)
        # Under research rules a piece loses exactly when it is too high, which the rating already counts.
        if may_end(turn.state) and (turn.state.goal or turn.state.rules == "guideline"):
            results = [result_of(turn.state, placement) for placement in placements]
            ratings = [rating + ENDING * result for rating, result in zip(ratings, results, strict=True)]
        return _best_first(list(zip(ratings, placements, strict=True)))

    def lead(self, state: TetrisState, ranked: Rated) -> dict[str, float]:
        weighted = [
            list(map(mul, self.signed_weights(), self.features(state.board, placement.cells, state.height)))
            for _, placement in ranked[:2]
        ]
        return explain.contrast(self.feature_names, weighted[0], weighted[-1])

    def decide(self, turn: TetrisTurn) -> Decision:
        state, ranked = turn.state, self.rank(turn)
        best = ranked[0][1]
        if not turn.explain:
            return Decision(best)
        lead = self.lead(state, ranked)
        why = explain.reason(state, best, lead)
        insight = explain.rated_insight(state.board, ranked, [best], why, lead, depth=1, nodes=len(ranked))
        return Decision(best, insight)


class Dellacherie(FeatureAgent):
    """Rates each placement by six features that Pierre Dellacherie chose and weighted by hand.

    It likes to land low and clear its own cells, and dislikes holes, deep wells and ragged rows or columns.
    It looks at one piece only and never holds.
    """

    feature_names = DELLACHERIE_FEATURES

    def signed_weights(self) -> Sequence[float]:
        return (-1, 1, -1, -1, -4, -1)

    def features(self, board: int, cells: Cells, height: int) -> Sequence[float]:
        return dellacherie_features(board, cells, height)


class Greedy(FeatureAgent):
    """Tries every placement of the current piece and keeps the tidiest stack.

    Holes, height, unevenness and narrow tunnels count against a stack, and full rows count for it.
    It looks no further, and never holds.
    """

    feature_names = GREEDY_FEATURES
    holes: float = param(2.0, low=0, high=20, help="Cost of an empty cell with a block above it")
    height: float = param(1.0, low=0, high=20, help="Cost of each row of mean height")
    variance: float = param(1.0, low=0, high=20, help="Cost of the variance of the column heights")
    full_rows: float = param(2.5, low=0, high=20, help="Reward for a full row")
    tunnels: float = param(0.5, low=0, high=20, help="Cost of an empty cell with both sides filled")

    def signed_weights(self) -> Sequence[float]:
        return (-self.holes, -self.height, -self.variance, self.full_rows, -self.tunnels)

    def features(self, board: int, cells: Cells, height: int) -> Sequence[float]:
        return greedy_features(board | mask_of(cells))


class Lookahead(Greedy):
    """Rates stacks as the greedy agent does, but after two pieces.

    It follows each of its best first placements with every straight drop of the next piece.
    With no preview, it averages over the pieces that could come.
    """

    width: int = param(6, low=1, high=100, help="How many of the best first placements are followed up")

    def decide(self, turn: TetrisTurn) -> Decision:
        state = turn.state
        first = self.rank(turn)
        coming = state.queue[:1] or state.bag or PIECES
        bar = ENDING / 2 if first[0][0] > ENDING / 2 else TOO_HIGH / 2
        safe = [placement for rating, placement in first if rating > bar] or [first[0][1]]
        replies = {each: [self._reply(state, each, piece) for piece in coming] for each in safe[: self.width]}
        ranked = _best_first([(fmean(reply[0] for reply in replies[each]), each) for each in replies])
        best = ranked[0][1]
        if not turn.explain:
            return Decision(best)
        known = len(coming) == 1
        plan = [best, Placement(replies[best][0][1])] if known else [best]
        after = f"the {coming} that comes next" if known else "the next piece, on average"
        why = f"{explain.describe(state, best)}, which leaves the best stack after {after}."
        nodes = len(first) + sum(reply[2] for each in replies.values() for reply in each)
        lead = self.lead(state, ranked)
        insight = explain.rated_insight(state.board, ranked, plan, why, lead, depth=2, nodes=nodes)
        return Decision(best, insight)

    def _reply(self, state: TetrisState, first: Placement, piece: str) -> tuple[float, Cells, int]:
        """Returns the rating and cells of the best drop of `piece` after `first`, and the count of drops."""
        board = state.board | mask_of(first.cells)
        # Rows that the first piece fills earn the same reward as those of the second.
        earned = self.full_rows * full_row_marks(board).bit_count()
        board, _ = clear_rows(board)
        landings = straight_drops(board, piece)
        rating, cells = max(zip(self.rate(board, landings, state.height), landings, strict=True))
        return rating + earned, cells, len(landings)


def _best_first(rated: Rated) -> Rated:
    return sorted(rated, key=lambda pair: -pair[0])
