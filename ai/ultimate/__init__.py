"""Agents for ultimate tic-tac-toe."""

from ai.agent import Agent
from ai.training.trainer import Trainer
from ai.ultimate.champion import Champion
from ai.ultimate.fast_mcts import FastMcts
from ai.ultimate.levels import Easy, Hard, Medium
from ai.ultimate.scale import Result
from ai.ultimate.search_space import UltimateSpace
from ai.ultimate.textbook import AlphaBetaAgent, Mcts, MinimaxAgent
from ai.ultimate.trainer import ChampionTrainer

AGENTS: dict[str, type[Agent]] = {
    "champion": Champion,
    "easy": Easy,
    "medium": Medium,
    "hard": Hard,
    "minimax": MinimaxAgent,
    "alphabeta": AlphaBetaAgent,
    "mcts": Mcts,
    "fast-mcts": FastMcts,
}
TRAINERS: dict[str, type[Trainer]] = {"champion": ChampionTrainer}
STAND_IN = "alphabeta"
SEARCH_SPACE = UltimateSpace
SCALE = Result
