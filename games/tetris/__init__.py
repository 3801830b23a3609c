"""Tetris, under the modern guideline rules or the plain ones used in research."""

from games.game import Game, Race
from games.tetris.driver import TetrisDriver
from games.tetris.rules import Tetris

GAME = Game(
    rules=Tetris(),
    title="Tetris",
    blurb="Stack, spin and clear. The champion builds T-spins five pieces ahead.",
    driver=TetrisDriver,
    modes={"Marathon": {"mode": "marathon"}, "Sprint": {"mode": "sprint"}},
    race=Race(
        agents=("champion", "dellacherie", "lookahead", "greedy"),
        moves=300,
        moves_per_second=3,
        boards={"Marathon": {}, "Research, 10 rows": {"rules": "research", "height": 10}},
    ),
)
