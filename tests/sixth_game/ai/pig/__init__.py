"""Pig's agents."""

from games.pig import GOAL, State

from ai.search.agents import LookaheadAgent
from ai.search.lookahead import Expectimax

POINTS_A_TURN = 8


class PigExpectimax(LookaheadAgent):
    """Weighs every roll by its odds, and values a turn in hand at what a turn usually earns."""

    search = Expectimax

    def evaluate(self, state: State) -> float:
        if state.score >= GOAL:
            return 10 * GOAL
        return state.score + state.pot + POINTS_A_TURN * max(0, state.turns - (state.pot > 0))


AGENTS = {"champion": PigExpectimax}
