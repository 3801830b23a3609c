"""The classroom baselines: a few rounds of search on the raw score."""

from ai.agent import Turn
from ai.insight import Insight
from ai.pacman.search_space import PacmanSpace
from ai.pacman.shapes import with_moves_drawn
from ai.parameters import param
from ai.search.agents import AlphaBeta, Expectimax, Minimax, SearchAgent
from games.pacman.state import Action, State


class ScoreSearch(SearchAgent):
    game = "pacman"
    unit = "points"

    depth: int = param(2, low=1, high=8, help="Rounds to look ahead")

    def evaluate(self, state: State) -> float:
        return state.score

    def search_space(self) -> PacmanSpace:
        space = PacmanSpace(self.rules)
        space.node_limit = 100_000  # The score costs nothing to read.
        return space

    def illustrate(self, turn: Turn[State, Action], action: Action, insight: Insight) -> Insight:
        return with_moves_drawn(turn.state, action, insight)


class MinimaxAgent(ScoreSearch, Minimax):
    """Tries every move a few rounds ahead, and assumes that the ghosts will always do their worst.

    It judges only by the score, so with no pellet in sight all moves look alike and it dithers.
    """


class AlphaBetaAgent(ScoreSearch, AlphaBeta):
    """Finds the same best moves as minimax, but leaves a line as soon as the ghosts have refuted it.

    Pause the game to see in the tree what it never had to look at.
    """


class ExpectimaxAgent(ScoreSearch, Expectimax):
    """Tries every move a few rounds ahead, and weighs the ghosts' replies by their true odds.

    Cornered, it takes the best odds, where minimax only puts death off. Far from food it dithers too.
    """
