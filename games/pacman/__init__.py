"""Pac-Man, under the rules of the classroom or of the arcade."""

from games.game import Game, Race
from games.pacman.driver import PacmanDriver
from games.pacman.rules import PacmanRules

GAME = Game(
    rules=PacmanRules(),
    title="Pac-Man",
    blurb="Clear the maze, and turn the tables on the ghosts.",
    driver=PacmanDriver,
    page_settings={"rules": "arcade"},
    race=Race(
        agents=("champion", "reflex-mcts", "expectimax"),
        moves=600,
        moves_per_second=7.5,
        boards={
            "Classroom": {"rules": "classroom", "layout": "medium"},
            "Classroom, hunted": {"rules": "classroom", "layout": "medium", "ghost_policy": "directional"},
            "Arcade": {"rules": "arcade"},
        },
    ),
)
