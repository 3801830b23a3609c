"""Agents for Tetris versus."""

from ai.tetris_versus.champion import Beginner, Champion, Easy, Hard, Medium, Unbeatable
from ai.tetris_versus.scale import OwnWell
from ai.tetris_versus.search_space import VersusSpace
from ai.tetris_versus.textbook import Dellacherie, Greedy, Lookahead
from ai.tetris_versus.trainer import ChampionTrainer

AGENTS = {
    "champion": Champion,
    "beginner": Beginner,
    "easy": Easy,
    "medium": Medium,
    "hard": Hard,
    "unbeatable": Unbeatable,
    "greedy": Greedy,
    "lookahead": Lookahead,
    "dellacherie": Dellacherie,
}
TRAINERS = {"champion": ChampionTrainer}
SCALE = OwnWell
STAND_IN = "dellacherie"
SEARCH_SPACE = VersusSpace

# A battle is too long for the agent of `new-agent` to play out.
STARTER_EVALUATION = (
    "own = state.sides[turn.state.turn]",
    "return own.attack - sum(own.incoming) - len(own.well.rows)",
)
