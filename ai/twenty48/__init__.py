"""The agents that play 2048."""

from ai.agent import Agent
from ai.twenty48.champion import Champion
from ai.twenty48.scale import NextTile
from ai.twenty48.textbook import ExpectimaxAgent, MinimaxAgent
from ai.twenty48.trainer import ChampionTrainer

AGENTS: dict[str, type[Agent]] = {
    "champion": Champion,
    "expectimax": ExpectimaxAgent,
    "minimax": MinimaxAgent,
}
TRAINERS = {"champion": ChampionTrainer}
STAND_IN = "expectimax:bottom=0,empty=30"
"""It favours no side of the board, since the large tiles that it is handed may lie in any corner."""
SCALE = NextTile
