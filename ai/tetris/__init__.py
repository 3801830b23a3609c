"""Tetris agents."""

from ai.tetris.champion import Champion
from ai.tetris.scale import Survival
from ai.tetris.search_space import TetrisSpace
from ai.tetris.textbook import Dellacherie, Greedy, Lookahead
from ai.tetris.trainer import ChampionTrainer

AGENTS = {"champion": Champion, "greedy": Greedy, "lookahead": Lookahead, "dellacherie": Dellacherie}
TRAINERS = {"champion": ChampionTrainer}
STAND_IN = "dellacherie"
SEARCH_SPACE = TetrisSpace
SCALE = Survival
