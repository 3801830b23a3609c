"""The list of games. Each module offers a `GAME`, and is imported when first asked for."""

from functools import cache
from importlib import import_module

from games.errors import InputError, quoted
from games.game import Game
from games.rules import AnyRules

MODULES = {
    "pacman": "games.pacman",
    "tictactoe": "games.tictactoe",
    "ultimate": "games.ultimate",
    "tetris": "games.tetris",
    "tetris-versus": "games.tetris_versus",
    "2048": "games.twenty48",
    "snake": "games.snake",
}


@cache
def find_game(name: str) -> Game:
    if name not in MODULES:
        raise InputError(f"unknown game {quoted(name)} (known: {', '.join(MODULES)})")
    game: Game = import_module(MODULES[name]).GAME
    return game


def all_games() -> list[Game]:
    return [find_game(name) for name in MODULES]


def rules(game: str) -> AnyRules:
    """The rules of the game of that name."""
    return find_game(game).rules
