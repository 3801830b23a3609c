"""Whether a placement ends the game, which a rating of the stack alone cannot tell."""

from ai.search.mcts import RESULTS
from games.tetris import GAME
from games.tetris.scoring import TETRIS
from games.tetris.state import Placement, TetrisState


def may_end(state: TetrisState) -> bool:
    """Returns False if the top and the goal are both too far off for one piece to reach."""
    return len(state.rows) + TETRIS > state.height or 0 < state.goal <= state.lines + TETRIS


def result_of(state: TetrisState, placement: Placement) -> float:
    """Returns 1 if the placement wins at once, and otherwise minus the odds that it loses at once."""
    successors = GAME.rules.successors(state, placement)
    return sum(RESULTS[GAME.rules.outcome(after)] for _, after in successors) / len(successors)
