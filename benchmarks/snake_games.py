"""Whole games of Snake inside a kernel, for measurements that would take hours through the rules."""

from time import process_time
from typing import NamedTuple

import numpy as np

from ai.kernels.chance import Stream, new_stream, random, rekey
from ai.kernels.compiler import kernel
from ai.snake.kernels.board import (
    APPLE,
    TICK,
    WAYS,
    Board,
    Cells,
    advance,
    can_enter,
    length,
    load,
    load_state,
    new_board,
    now,
    on_apple,
    place_apple,
    retreat,
    segment,
)
from ai.snake.kernels.champion import choose_plan
from ai.snake.kernels.planner import Planner, new_planner
from ai.snake.kernels.search import Search, new_search, reaches_tail
from games.match import Match, Mover, opening
from games.snake.rules import IDLE_LAPS, SnakeRules
from games.snake.state import SnakeState

RULES = SnakeRules()
FIRST_SEED = 5_000_000
"""Far from any seed that an agent was tuned on."""
NOISE = 0.2
"""How often the noisy player takes any move that keeps its tail in reach."""


class Result(NamedTuple):
    won: bool
    moves: int
    seconds: float


def champion_game(start: SnakeState, seed: int, replay: bool) -> Result:
    """With `replay`, the moves are also played through the rules, which must agree on the result."""
    planner = new_planner(start.width, start.height)
    load_state(planner.board, start)
    cells = np.empty(IDLE_LAPS * start.area**2, np.uint16)
    began = process_time()
    won, moves = _play(planner, new_stream(0), seed, start.draws, cells, weigh_all=False)
    result = Result(won, moves, process_time() - began)
    if replay:
        match = Match.begin(RULES, start, seed)
        for cell in cells[:moves].tolist():
            match = match.play(start.grid.direction(match.state.head_number, cell), Mover("champion"))
        assert (RULES.outcome(match.state) == "win") == won, f"the rules disagree on seed {seed}"
    return result


def tangled_position(width: int, height: int, snake_length: int, seed: int) -> SnakeState:
    """Where a noisy player that heads for the apple, and keeps its tail in reach, has got to."""
    start, stream = opening(RULES, seed, width=width, height=height), new_stream(seed, 2**40)
    board, search = new_board(width, height), new_search(width * height)
    load_state(board, start)
    while not _wander(board, search, stream, snake_length):
        load_state(board, start)
    body = [
        chr(board.trail[(board.counters[TICK] - index) % len(board.trail)]) for index in range(snake_length)
    ]
    return start._replace(packed="".join(body), apple=divmod(int(board.counters[APPLE]), width))


@kernel
def _play(
    planner: Planner, apples: Stream, seed: int, draws: int, cells: Cells, weigh_all: bool
) -> tuple[bool, int]:
    board, plans = planner.board, planner.plans
    moves = idle_moves = 0
    while length(board) < board.area:
        _reload(board, planner.route.path)
        way = choose_plan(planner, moves, idle_moves, weigh_all)
        if way < 0:
            return False, moves
        for cell in plans.routes[way, : plans.lengths[way]]:
            if not can_enter(board, cell) or idle_moves == IDLE_LAPS * board.area:
                return False, moves
            advance(board, cell)
            cells[moves] = cell
            moves, idle_moves = moves + 1, idle_moves + 1
        if on_apple(board) and length(board) < board.area:
            rekey(apples, seed, draws)
            place_apple(board, apples)
            draws, idle_moves = draws + 1, 0
    return True, moves


@kernel
def _reload(board: Board, body: Cells) -> None:
    """The agent gives its planner nothing but the position, so the benchmark must not either."""
    for index in range(length(board)):
        body[index] = segment(board, index)
    load(board, body[: length(board)], board.counters[APPLE])


@kernel
def _wander(board: Board, search: Search, stream: Stream, goal: int) -> bool:
    """Plays until the snake is `goal` long, unless it goes hungry first."""
    for _ in range(IDLE_LAPS * board.area * goal):
        is_noisy, head, tick = random(stream) < NOISE, segment(board, 0), now(board)
        best, lowest = head, np.inf
        for way in range(WAYS):
            cell = board.neighbours[head, way]
            rank = random(stream) + (0 if is_noisy else _distance(board, cell))
            if rank < lowest and can_enter(board, cell):
                advance(board, cell)
                if reaches_tail(board, search):
                    best, lowest = cell, rank
                retreat(board, tick)
        advance(board, best)
        if on_apple(board):
            place_apple(board, stream)
            if length(board) == goal:
                return True
    return False


@kernel
def _distance(board: Board, cell: int) -> int:
    row, column = divmod(cell, board.width)
    apple_row, apple_column = divmod(int(board.counters[APPLE]), board.width)
    return int(abs(row - apple_row) + abs(column - apple_column))
