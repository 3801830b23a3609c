"""Agents for Tetris versus."""

from ai.tetris_versus.search_space import VersusSpace
from ai.tetris_versus.solo import Champion, Dellacherie, Greedy, Lookahead

AGENTS = {"champion": Champion, "greedy": Greedy, "lookahead": Lookahead, "dellacherie": Dellacherie}
STAND_IN = "dellacherie"
SEARCH_SPACE = VersusSpace
