"""The champion under research rules: hands a state to the survival kernel, and explains its answer."""

from functools import lru_cache

import numpy as np

from ai.agent import Decision
from ai.insight import Insight
from ai.tetris import explain
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.stack import Stack, stack_of
from ai.tetris.kernels.survival import LOST, new_scratch, rate_drops
from ai.tetris.kernels.survival_features import UNIT, Rater, Weights, rater_of
from ai.tetris.kernels.survival_search import UNKNOWN, choose, follow, in_danger
from ai.tetris.textbook import TetrisTurn
from games.tetris.board import clear_rows, mask_of, straight_drops
from games.tetris.pieces import PIECES
from games.tetris.placements import placements
from games.tetris.position import STANDARD_HEIGHT
from games.tetris.state import Placement, TetrisState


class ResearchPlayer:
    def __init__(self, values: Floats, shortlist: int) -> None:
        self._values = tuple(values)
        self._shortlist = shortlist
        self._scratch = new_scratch()
        stack, rater = stack_of(), _rater(self._values, STANDARD_HEIGHT)
        choose(rater, stack, 0, UNKNOWN, 1, self._scratch)
        in_danger(rater, stack)
        follow(rater, stack, 0, 0, UNKNOWN, self._scratch)
        rate_drops(rater, stack, 0, self._scratch, self._scratch.last_ratings)

    def decide(self, turn: TetrisTurn) -> Decision:
        state = turn.state
        stack, rater = stack_of(state.board), _rater(self._values, state.height)
        piece = PIECES.index(state.piece)
        coming = PIECES.index(state.queue[0]) if state.queue else UNKNOWN
        self._scratch.rated[0] = 0
        best = choose(rater, stack, piece, coming, self._shortlist, self._scratch)
        if not turn.explain:
            return Decision(turn.actions[best])
        # Those off the shortlist are followed too, so that every drop has a value of the same kind.
        values = [
            follow(rater, stack, piece, index, coming, self._scratch) if self._shortlist else int(rating)
            for index, rating in enumerate(self._scratch.ratings[: len(turn.actions)])
        ]
        return Decision(turn.actions[best], self._insight(state, stack, best, np.array(values) / UNIT))

    def _insight(self, state: TetrisState, stack: Stack, best: int, values: Floats) -> Insight:
        scratch, drops = self._scratch, placements(state)
        depth = 2 + in_danger(_rater(self._values, state.height), stack) if self._shortlist else 1
        work = {"depth": depth, "nodes": int(scratch.rated[0])}
        order = sorted(range(len(drops)), key=lambda index: (index != best, -values[index]))
        is_lost = scratch.ratings[best] == LOST
        lead = self._lead(state, stack, best, order[1])
        why = explain.reason(state, drops[best], lead)
        if is_lost:
            why = f"The {state.piece} fits nowhere below the top."
        elif values[order[1]] > values[best]:
            why = (
                f"{explain.describe(state, drops[best])}, the best of its shortlist; "
                "a drop that it did not shortlist turns out better."
            )
        plan = [drops[best]]
        if self._shortlist and state.queue and not is_lost:
            plan.append(self._reply(state, drops[best]))
        ranked = [(float(values[index]), drops[index]) for index in order]
        return explain.rated_insight(state.board, ranked, plan, why, lead, **work)

    def _ratings(self, values: tuple[float, ...], height: int, stack: Stack, piece: str) -> Floats:
        rate_drops(
            _rater(values, height), stack, PIECES.index(piece), self._scratch, self._scratch.last_ratings
        )
        return self._scratch.last_ratings / UNIT

    def _lead(self, state: TetrisState, stack: Stack, best: int, runner_up: int) -> dict[str, float]:
        """Returns each feature's share of the lead. A rating is linear, so one weight at a time gives it."""
        if LOST in (self._scratch.ratings[best], self._scratch.ratings[runner_up]):
            return {}
        alone = np.diag(self._values)
        parts = np.array([self._ratings(tuple(row), state.height, stack, state.piece) for row in alone])
        return explain.contrast(Weights._fields, parts[:, best].tolist(), parts[:, runner_up].tolist())

    def _reply(self, state: TetrisState, first: Placement) -> Placement:
        board, _ = clear_rows(state.board | mask_of(first.cells))
        landings = straight_drops(board, state.queue[0])
        ratings = self._ratings(self._values, state.height, stack_of(board), state.queue[0])
        return Placement(landings[int(ratings[: len(landings)].argmax())])


@lru_cache(128)
def _rater(values: tuple[float, ...], height: int) -> Rater:
    return rater_of(np.array(values), height)
