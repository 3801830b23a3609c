"""One-step Q-learning (Watkins, 1989) on a table with a row for each situation."""

from typing import NamedTuple

from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.practice import (
    ATE,
    DIED,
    GAMES,
    IS_RUNNING,
    WON,
    Practice,
    apples_eaten,
    play_turn,
    start_game,
)
from ai.snake.kernels.senses import TURNS, Floats, sense, situation

DEATH_COST = 10.0
"""In apples."""


class Rates(NamedTuple):
    """With no learning rate and no exploration, it is an exam."""

    learning_rate: float
    discount: float
    exploration: float
    seed: int


@kernel
def learn(
    practice: Practice, table: Floats, rates: Rates, stream: Stream, moves: int, last_game: int
) -> tuple[int, int]:
    """Plays `moves` moves, or until `last_game` is over. Returns the moves and the ended games' apples."""
    senses, counters = practice.senses, practice.counters
    made = apples = 0
    while made < moves and counters[GAMES] < last_game:
        if not counters[IS_RUNNING]:
            start_game(practice, rates.seed, counters[GAMES])
        heading, row = sense(senses), situation(senses)
        while made < moves and counters[IS_RUNNING]:
            explores = random(stream) < rates.exploration
            turn = pick_index(stream, TURNS) if explores else _best_turn(table, row)
            event = play_turn(practice, heading, turn)
            made += 1
            target, next_row = -DEATH_COST if event == DIED else 1.0 * (event in (ATE, WON)), row
            if event not in (DIED, WON):
                heading, next_row = sense(senses), situation(senses)
                target += rates.discount * table[next_row, _best_turn(table, next_row)]
            table[row, turn] += rates.learning_rate * (target - table[row, turn])
            row = next_row
        if not counters[IS_RUNNING]:
            apples += apples_eaten(practice)
    return made, apples


@inline_kernel
def _best_turn(table: Floats, row: int) -> int:
    best = 1 if table[row, 1] > table[row, 0] else 0
    return 2 if table[row, 2] > table[row, best] else best
