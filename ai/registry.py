"""The built-in agents and trainers.

Each game's package offers `AGENTS` and, if anything learns, `TRAINERS`. Importing one must not import Numba,
because the server reads their parameters.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ai.agent import Agent
from ai.random_agent import RandomAgent
from ai.training.trainer import Trainer
from games.registry import find_game

PACKAGES = {
    "pacman": "ai.pacman",
    "tictactoe": "ai.tictactoe",
    "ultimate": "ai.ultimate",
    "tetris": "ai.tetris",
    "tetris-versus": "ai.tetris_versus",
    "2048": "ai.twenty48",
    "snake": "ai.snake",
}
ENVIRONMENTS = {
    "pacman": "Pacman-v0",
    "tictactoe": "TicTacToe-v0",
    "ultimate": "Ultimate-v0",
    "tetris": "Tetris-v0",
    "2048": "2048-v0",
    "snake": "Snake-v0",
}
"""The games that Gymnasium knows, and by which names."""


def package_of(game: str) -> ModuleType:
    return import_module(PACKAGES[find_game(game).name])


def folder_of(game: str) -> Path:
    return Path(package_of(game).__path__[0])


@cache
def agents_of(game: str) -> Mapping[str, type[Agent]]:
    return {**package_of(game).AGENTS, "random": RandomAgent}


def trainers_of(game: str) -> Mapping[str, type[Trainer]]:
    """Returns trainers, by the name of the agent that plays with their weights."""
    return getattr(package_of(game), "TRAINERS", {})


def showcase_of(game: str) -> Path | None:
    """Returns the replay of a great game by its champion, if one is shipped.

    Stored rooms refer to it in place of a copy, so replacing the file needs a migration.
    """
    path = folder_of(game) / "best-game.json"
    return path if path.is_file() else None
