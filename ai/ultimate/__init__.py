"""Agents for ultimate tic-tac-toe."""

from ai.agent import Agent
from ai.ultimate.levels import Easy, Hard, Medium
from ai.ultimate.textbook import AlphaBetaAgent, Mcts, MinimaxAgent

AGENTS: dict[str, type[Agent]] = {
    "champion": AlphaBetaAgent,
    "easy": Easy,
    "medium": Medium,
    "hard": Hard,
    "minimax": MinimaxAgent,
    "alphabeta": AlphaBetaAgent,
    "mcts": Mcts,
}
