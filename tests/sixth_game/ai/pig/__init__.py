"""Pig's agents."""

from games.pig import State

from ai.search.agents import Expectimax

POINTS_A_TURN = 8


class PigExpectimax(Expectimax):
    """Weighs every roll by its odds, and values a turn in hand at what a turn usually earns."""

    def evaluate(self, state: State) -> float:
        return state.score + state.pot + POINTS_A_TURN * max(0, state.turns - (state.pot > 0))


AGENTS = {"champion": PigExpectimax}
