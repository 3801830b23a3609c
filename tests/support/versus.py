"""Battles for tests."""

from games.chance import Chance
from games.tetris_versus import GAME

RULES = GAME.rules
TETRIS_READY = ["#########."] * 4
ONE_BLOCK = ["#........."]
AT_THE_TOP = ["####.#####"] * 19


def side(rows=(), piece="I", incoming=(), wins=0, **well):
    return {
        "well": {"rows": list(rows), "piece": piece, "queue": "OIJLS", **well},
        "incoming": incoming,
        "wins": wins,
    }


def battle(first=None, second=None, **fields):
    return RULES.parse({"sides": [first or side(), second or side()], **fields})


def step(state, action, seed=0):
    return RULES.step(state, action, Chance(seed, state.draws))
