"""Snake: eat, grow, and fill the board without hitting a wall or yourself."""

from games.game import Game, Race
from games.snake.driver import SnakeDriver
from games.snake.rules import SnakeRules

GAME = Game(
    rules=SnakeRules(),
    title="Snake",
    blurb="Eat, grow, and fill the board without biting yourself.",
    driver=SnakeDriver,
    lobby_settings={"width": 12, "height": 12},
    race=Race(
        agents=("hamiltonian", "q-learning", "neuroevolution", "n-tuple"),
        moves=8100,
        moves_per_second=90,
        person_moves_per_second=8,
        boards={
            "Standard": {},
            "Small": {"width": 10, "height": 10},
            "Tall": {"width": 30, "height": 60},
        },
    ),
)
