"""Tetris for two, in which cleared rows are sent to the other well as garbage."""

from games.game import Game
from games.tetris_versus.driver import VersusDriver
from games.tetris_versus.rules import TetrisVersus

GAME = Game(
    rules=TetrisVersus(),
    title="Tetris versus",
    blurb="Two wells. What you clear rises in the other one.",
    driver=VersusDriver,
    cabinet="tetris",
    page_settings={"rounds": 2},
    opponent="beginner",
    opening_moves=0,
)
