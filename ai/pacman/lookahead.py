"""The classroom baselines: a few rounds of search on the raw score."""

from typing import Any

from ai.agent import Turn
from ai.insight import Insight
from ai.pacman.shapes import with_moves_drawn
from ai.parameters import param
from ai.search.agents import LookaheadAgent
from ai.search.lookahead import AlphaBeta, Expectimax, Minimax
from games.pacman.arcade import LIVES
from games.pacman.classroom import DEATH_POINTS
from games.pacman.state import State


class ScoreSearch(LookaheadAgent):
    game = "pacman"
    node_limit = 100_000

    depth: int = param(2, low=1, high=8, help="Rounds to look ahead")

    def evaluate(self, state: State) -> float:
        # The arcade's score takes no notice of a lost life, so it is priced as in the classroom.
        return state.score - (DEATH_POINTS * (LIVES - state.lives) if state.rules == "arcade" else 0)

    def illustrate(self, turn: Turn[Any, Any], action: Any, insight: Insight) -> Insight:
        return with_moves_drawn(turn.state, action, insight)


class MinimaxAgent(ScoreSearch):
    """Tries every move a few rounds ahead, and assumes that the ghosts will always do their worst.

    It judges only by the score, so with no pellet in sight all moves look alike and it dithers.
    """

    search = Minimax


class AlphaBetaAgent(ScoreSearch):
    """Finds the same best moves as minimax, but leaves a line as soon as the ghosts have refuted it.

    Pause the game to see in the tree what it never had to look at.
    """

    search = AlphaBeta


class ExpectimaxAgent(ScoreSearch):
    """Tries every move a few rounds ahead, and weighs the ghosts' replies by their true odds.

    It takes gambles that minimax refuses. It judges only by the score, so far from food it dithers too.
    """

    search = Expectimax
