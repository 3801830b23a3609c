"""Snake positions for tests."""

from random import Random

from ai.player import play_match
from ai.snake.moves import landings
from ai.snake.space import room_after
from games.match import opening
from games.snake.rules import SnakeRules

RULES = SnakeRules()


def snake(body, apple, width=6, height=6, **fields):
    return RULES.parse({"width": width, "height": height, "body": body, "apple": apple, **fields})


def drawn(*rows):
    """A state from a picture: `a` is the head, `b` is behind it and so on, and `*` is the apple."""
    marks = {mark: [row, column] for row, line in enumerate(rows) for column, mark in enumerate(line)}
    return snake(
        [marks[mark] for mark in sorted(marks) if mark.isalpha()], marks["*"], len(rows[0]), len(rows)
    )


def tangled(width, height, length, seed):
    """Where a noisy player that heads for the apple, and keeps its tail in reach, has got to."""
    rng, state = Random(seed), opening(RULES, seed, width=width, height=height)

    def rank(cell):
        row, column = divmod(cell, width)
        return abs(row - state.apple[0]) + abs(column - state.apple[1]) + 4 * rng.random()

    while len(state.packed) < length:
        safe = {way: rank(cell) for way, cell in landings(state).items() if room_after(state, cell)[0]}
        state = RULES.step(state, min(safe, key=safe.get), rng)
    return state._replace(idle_moves=0)


def played_out(agent, seed=0, start=None, **settings):
    """The last state of a game that ends, or goes nowhere."""
    return play_match(RULES, agent, seed=seed, start=start or opening(RULES, seed, **settings)).state
