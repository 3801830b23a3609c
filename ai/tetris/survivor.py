"""The champion under research rules: hands a state to the survival kernel, and explains its answer."""

from functools import lru_cache

import numpy as np

from ai.agent import Decision
from ai.insight import Insight
from ai.tetris import explain
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.stack import Stack, stack_of
from ai.tetris.kernels.survival import LOST, new_desk, rate_drops
from ai.tetris.kernels.survival_features import UNIT, Judge, Weights, judge_of
from ai.tetris.kernels.survival_search import UNKNOWN, choose, follow, in_danger
from ai.tetris.textbook import TetrisTurn
from games.tetris.board import clear_rows, mask_of, straight_drops
from games.tetris.pieces import PIECES
from games.tetris.placements import placements
from games.tetris.position import STANDARD_HEIGHT
from games.tetris.state import Placement, TetrisState


class Survivor:
    def __init__(self, values: Floats, shortlist: int) -> None:
        self._values = tuple(values)
        self._shortlist = shortlist
        self._desk = new_desk()
        stack, judge = stack_of(), _judge(self._values, STANDARD_HEIGHT)
        choose(judge, stack, 0, UNKNOWN, 1, self._desk)
        in_danger(judge, stack)
        follow(judge, stack, 0, 0, UNKNOWN, self._desk)
        rate_drops(judge, stack, 0, self._desk, self._desk.last_ratings)

    def decide(self, turn: TetrisTurn) -> Decision:
        state = turn.state
        stack, judge = stack_of(state.board), _judge(self._values, state.height)
        piece = PIECES.index(state.piece)
        coming = PIECES.index(state.queue[0]) if state.queue else UNKNOWN
        self._desk.rated[0] = 0
        best = choose(judge, stack, piece, coming, self._shortlist, self._desk)
        if not turn.explain:
            return Decision(turn.actions[best])
        # Those off the shortlist are followed too, so that every drop has a value of the same kind.
        values = [
            follow(judge, stack, piece, index, coming, self._desk) if self._shortlist else int(rating)
            for index, rating in enumerate(self._desk.ratings[: len(turn.actions)])
        ]
        return Decision(turn.actions[best], self._insight(state, stack, best, np.array(values) / UNIT))

    def _insight(self, state: TetrisState, stack: Stack, best: int, values: Floats) -> Insight:
        desk, drops = self._desk, placements(state)
        depth = 2 + in_danger(_judge(self._values, state.height), stack) if self._shortlist else 1
        work = {"depth": depth, "nodes": int(desk.rated[0])}
        order = sorted(range(len(drops)), key=lambda index: (index != best, -values[index]))
        is_lost = desk.ratings[best] == LOST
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
        rate_drops(_judge(values, height), stack, PIECES.index(piece), self._desk, self._desk.last_ratings)
        return self._desk.last_ratings / UNIT

    def _lead(self, state: TetrisState, stack: Stack, best: int, runner_up: int) -> dict[str, float]:
        """A rating is linear in the weights, so rating with one weight at a time takes it apart."""
        if LOST in (self._desk.ratings[best], self._desk.ratings[runner_up]):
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
def _judge(values: tuple[float, ...], height: int) -> Judge:
    return judge_of(np.array(values), height)
