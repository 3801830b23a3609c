"""Pac-Man's agents. Each plays both the classroom and the arcade rules."""

from ai.pacman.champion import Champion
from ai.pacman.mcts import PlainMcts, ReflexMcts
from ai.pacman.safe_path import SafePath
from ai.pacman.scale import Survival
from ai.pacman.search_space import PacmanSpace
from ai.pacman.textbook import AlphaBetaAgent, ExpectimaxAgent, MinimaxAgent
from ai.pacman.trainer import ChampionTrainer

AGENTS = {
    "champion": Champion,
    "safe-path": SafePath,
    "reflex-mcts": ReflexMcts,
    "mcts": PlainMcts,
    "minimax": MinimaxAgent,
    "alphabeta": AlphaBetaAgent,
    "expectimax": ExpectimaxAgent,
}
TRAINERS = {"champion": ChampionTrainer}
STAND_IN = "safe-path"
SEARCH_SPACE = PacmanSpace
STATE_HELPERS = (
    "ghosts[0].at is a ghost's (row, column), and .scared is its moves of fright left",
    "pellet_cells and state.capsule_cells are the food that is left, as (row, column) cells",
    "distance(a, b) is the steps through the maze, such as from state.pacman to a ghost's `at`",
)
"""Lines for the starter file, about what a state offers beside its position's fields."""
SCALE = Survival
