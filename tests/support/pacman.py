"""Short ways to set up Pac-Man positions."""

from random import Random

from games.pacman import GAME

RULES = GAME.rules


def classroom(*maze, **fields):
    return RULES.parse({"rules": "classroom", "maze": maze, **fields})


def arcade(*maze, **fields):
    return RULES.parse({"rules": "arcade", "maze": maze, **fields})


def start(**settings):
    return RULES.start(Random(0), **settings)


def edited(state, **fields):
    return RULES.parse(RULES.position(state) | fields)


def play(state, *actions):
    rng = Random(0)
    for action in actions:
        state = RULES.step(state, action, rng)
    return state
