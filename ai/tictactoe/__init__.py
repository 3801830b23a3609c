"""Agents for tic-tac-toe, and the parts that ultimate's agents share with them."""

from ai.agent import Agent
from ai.tictactoe.champion import Champion, Easy, Hard, Medium
from ai.tictactoe.scale import Result
from ai.tictactoe.search_space import TicTacToeSpace
from ai.tictactoe.textbook import AlphaBetaAgent, Mcts, MinimaxAgent

AGENTS: dict[str, type[Agent]] = {
    "champion": Champion,
    "easy": Easy,
    "medium": Medium,
    "hard": Hard,
    "minimax": MinimaxAgent,
    "alphabeta": AlphaBetaAgent,
    "mcts": Mcts,
}
SEARCH_SPACE = TicTacToeSpace
SCALE = Result
