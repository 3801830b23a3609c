"""Pac-Man's agents. Each plays both the classroom and the arcade rules."""

from ai.pacman.champion import Champion
from ai.pacman.lookahead import AlphaBetaAgent, ExpectimaxAgent, MinimaxAgent
from ai.pacman.mcts import PlainMcts, ReflexMcts

AGENTS = {
    "champion": Champion,
    "reflex-mcts": ReflexMcts,
    "mcts": PlainMcts,
    "minimax": MinimaxAgent,
    "alphabeta": AlphaBetaAgent,
    "expectimax": ExpectimaxAgent,
}
STAND_IN = "reflex-mcts"
