"""The games that learners train on. A game can be left after any move and picked up again."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ai.kernels.chance import Stream, new_stream, rekey
from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import (
    Cells,
    Numbers,
    advance,
    body_cells,
    length,
    load,
    on_apple,
    place_apple,
    vacated,
)
from ai.snake.kernels.senses import Senses, cell_after, new_senses
from ai.snake.sensors import SensorSet
from games.snake.rules import starting_body

MOVED, ATE, WON, DIED, STARVED = range(5)
"""What a move did. From WON on, the game is over."""
IS_RUNNING, IDLE_MOVES, GAMES = range(3)
PATIENCE_LAPS = 2
"""A game is cut off after this many moves without an apple for each cell of the board."""


class Practice(NamedTuple):
    senses: Senses
    start: Cells
    apples: Stream
    counters: Numbers


def new_practice(sensors: SensorSet, settings: Mapping[str, Any]) -> Practice:
    width, height = settings["width"], settings["height"]
    start = body_cells(starting_body(width, height, settings["start_length"]))
    return Practice(new_senses(sensors, width, height), start, new_stream(0), np.zeros(3, np.int64))


@kernel
def start_game(practice: Practice, seed: int, number: int) -> None:
    """Games with the same seed and number draw their apples from the same stream."""
    load(practice.senses.board, practice.start, 0)
    rekey(practice.apples, seed, number)
    place_apple(practice.senses.board, practice.apples)
    practice.counters[IS_RUNNING], practice.counters[IDLE_MOVES] = True, 0


@inline_kernel
def play_turn(practice: Practice, heading: int, turn: int) -> int:
    board, counters = practice.senses.board, practice.counters
    cell, event = cell_after(board, heading, turn), DIED
    if board.entered[cell] <= vacated(board) + 1:
        advance(board, cell)
        counters[IDLE_MOVES] += 1
        event = MOVED if counters[IDLE_MOVES] < PATIENCE_LAPS * board.area else STARVED
        if length(board) == board.area:
            event = WON
        elif on_apple(board):
            place_apple(board, practice.apples)
            event, counters[IDLE_MOVES] = ATE, 0
    if event >= WON:
        counters[IS_RUNNING] = False
        counters[GAMES] += 1
    return event


@inline_kernel
def apples_eaten(practice: Practice) -> int:
    return length(practice.senses.board) - len(practice.start)
