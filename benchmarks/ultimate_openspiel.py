"""OpenSpiel's ultimate tic-tac-toe, and its C++ MCTSBot, in step with our own rules."""

from typing import Any

import pyspiel

from games.ultimate import UltimateState

_GAME = pyspiel.load_game("ultimate_tic_tac_toe")
_EXPLORATION = 2**0.5
_MEMORY_MB = 1000


class Mirror:
    """OpenSpiel cannot load a position, so it follows a game from the start. A free move is two actions."""

    def __init__(self) -> None:
        self.state: Any = _GAME.new_initial_state()

    def follow(self, before: UltimateState, action: int) -> None:
        board, cell = divmod(action, 9)
        if before.board is None:
            self.state.apply_action(board)
        self.state.apply_action(cell)

    def ask(self, bot: Any, state: UltimateState) -> int:
        if state.board is not None:
            return 9 * state.board + int(bot.step(self.state))
        board = int(bot.step(self.state))
        return 9 * board + int(bot.step(self.state.child(board)))


def mcts_bot(simulations: int, seed: int) -> Any:
    """UCT with one random playout a simulation, and its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(_GAME, evaluator, _EXPLORATION, simulations, _MEMORY_MB, True, seed, False)
