"""Expectimax over the network.

The network is a good judge already, so the search spends its time where that judgement is in doubt: it skips
replies that look clearly worse, and follows the rare 4 one move less far than a 2.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import mix
from ai.kernels.compiler import inline_kernel, kernel
from ai.twenty48.kernels.block import Steering, best_known_odds, no_steering
from ai.twenty48.kernels.board import (
    MOVES,
    ODDS_OF_TWO,
    Slides,
    count_cells,
    empty_cells,
    make_slides,
    slide,
)
from ai.twenty48.kernels.network import UNIT, Tables, value_of
from games.twenty48 import CELLS

ILLEGAL = -1.0
"""The value of a move that changes nothing. Every other value is at least 0, which is a lost game."""
NO_MOVE: Any = np.int64(-1)
"""Not a plain int, for which Numba would compile the recursion a second time."""

REPLY_MARGIN = 0.005
"""A reply is searched unless the network puts it behind the best by this share."""
REACH_DEVIATIONS = 4.0
"""How many standard deviations of the best move's value a deeper look may make up for another move."""
MIN_GAIN_POINTS = 200.0
"""The points that must be at stake to look a third move ahead, at an effort of 1."""
DEPTH_COST_RATIO = 3.0
"""Each further move takes about this many times the work, and so needs as much more at stake."""
MAX_EVALUATIONS = 300_000
"""Past this, no deeper look begins."""

STEERING = -1
"""In place of a network's number: the search values boards by the steering network's odds."""
CERTAIN_POINTS = 100_000.0
"""What odds of 1 count as, so that the limits above serve for both kinds of value."""

MEMORY = np.dtype([("board", np.int64), ("depth", np.int32), ("value", np.float32), ("risk", np.float32)])
MEMORY_SIZE = 2**16
MOVE_RESULT = np.dtype(
    [
        ("value", np.float64),
        ("risk", np.float64),
        ("depth", np.int64),
        ("spawn_values", np.float64, (CELLS, 2)),  # After each new 2 and 4, under the best reply.
        ("replies", np.int64, (CELLS, 2)),
    ],
)
"""What the search found for one of the four moves."""


class Search(NamedTuple):
    slides: Slides
    tables: Tables
    network: int
    steering: Steering
    memory: NDArray[np.void]
    """Boards already valued. It serves one move after another, and changes the work but never a value."""
    results: NDArray[np.void]
    evaluations: NDArray[np.int64]


def new_search(tables: Tables, network: int, steering: Steering | None = None) -> Search:
    slides = make_slides()
    if network == STEERING:
        slides &= 0xFFFF  # Points do not add to odds.
    return Search(
        slides,
        tables,
        network,
        steering or no_steering(),
        np.zeros(MEMORY_SIZE, MEMORY),
        np.zeros(MOVES, MOVE_RESULT),
        np.zeros(1, np.int64),
    )


@inline_kernel
def _slot(search: Search, board: int, depth: int) -> Any:
    return search.memory[(mix(np.uint64(board)) + np.uint64(depth)) % np.uint64(MEMORY_SIZE)]


@inline_kernel
def _static_value(search: Search, board: int, move: int) -> float:
    """Returns what a move is worth by the network alone."""
    moved, points = slide(search.slides, board, move)
    if moved == board:
        return ILLEGAL
    slot = _slot(search, moved, 0)
    if slot["board"] != moved or slot["depth"] != 0:
        search.evaluations[0] += 1
        slot["board"], slot["depth"] = moved, 0
        if search.network == STEERING:
            slot["value"] = max(1.0, CERTAIN_POINTS * best_known_odds(search.steering, moved))
        else:
            slot["value"] = max(1.0, UNIT * value_of(search.tables, search.network, moved))
    return points + float(slot["value"])


@kernel
def _static_values(search: Search, board: int) -> tuple[tuple[float, ...], int]:
    """Returns each move's worth by the network alone, and the best of the moves."""
    values = (
        _static_value(search, board, 0),
        _static_value(search, board, 1),
        _static_value(search, board, 2),
        _static_value(search, board, 3),
    )
    best = 0
    for move in range(1, MOVES):
        best = move if values[move] > values[best] else best
    return values, best


@kernel
def expect(search: Search, moved: int, depth: int, root_move: int) -> tuple[float, float]:
    """Returns the points to expect after a move, and the risk of losing in the next `depth` moves."""
    slot = _slot(search, moved, depth)
    if root_move == NO_MOVE and slot["board"] == moved and slot["depth"] == depth:
        return float(slot["value"]), float(slot["risk"])

    gaps = empty_cells(moved)
    value = risk = 0.0
    for cell in range(CELLS):
        if not gaps >> 4 * cell & 1:
            continue
        for rank in range(1, 3):
            board = moved | rank << 4 * cell
            static, favourite = _static_values(search, board)
            reply, best, best_risk = favourite, static[favourite], 0.0
            if best == ILLEGAL:
                reply, best, best_risk = NO_MOVE, 0.0, 1.0
            elif depth > rank:
                best = ILLEGAL
                for offset in range(MOVES):
                    move = (favourite + offset) % MOVES
                    if static[move] > max(0.0, min(static[favourite], best) * (1 - REPLY_MARGIN)):
                        after, points = slide(search.slides, board, move)
                        later, later_risk = expect(search, after, depth - rank, NO_MOVE)
                        if points + later > best:
                            reply, best, best_risk = move, points + later, later_risk
            odds = ODDS_OF_TWO if rank == 1 else 1 - ODDS_OF_TWO
            value += odds * best
            risk += odds * best_risk
            if root_move != NO_MOVE:
                search.results[root_move]["spawn_values"][cell, rank - 1] = best
                search.results[root_move]["replies"][cell, rank - 1] = reply

    slot["board"], slot["depth"] = moved, depth
    slot["value"], slot["risk"] = value / count_cells(gaps), risk / count_cells(gaps)
    return float(slot["value"]), float(slot["risk"])


@inline_kernel
def _leaders(results: NDArray[np.void]) -> tuple[int, float]:
    """Returns the best move so far, and its lead over the next."""
    best, runner_up = 0, -np.inf
    for move in range(1, MOVES):
        value = results[move]["value"]
        runner_up = max(runner_up, min(value, results[best]["value"]))
        best = move if value > results[best]["value"] else best
    return best, results[best]["value"] - runner_up if runner_up > ILLEGAL else np.inf


@inline_kernel
def _spawn_deviation(search: Search, board: int, move: int) -> float:
    """Returns the standard deviation of a move's value over the new tiles. It is high in a tight spot."""
    moved, points = slide(search.slides, board, move)
    result, gaps = search.results[move], empty_cells(moved)
    variance = 0.0
    for cell in range(CELLS):
        if gaps >> 4 * cell & 1:
            two = points + result["spawn_values"][cell, 0] - result["value"]
            four = points + result["spawn_values"][cell, 1] - result["value"]
            variance += ODDS_OF_TWO * two * two + (1 - ODDS_OF_TWO) * four * four
    return float(np.sqrt(variance / count_cells(gaps)))


@kernel
def think(search: Search, board: int, max_depth: int, effort: float) -> None:
    """Fills in the results, looking one move further for as long as that may change the choice."""
    search.evaluations[0] = 0
    static, _ = _static_values(search, board)
    for move in range(MOVES):
        result = search.results[move]
        result["value"], result["risk"], result["depth"] = static[move], 0.0, 1

    worthwhile, reach = MIN_GAIN_POINTS / effort, np.inf
    for depth in range(2, max_depth + 1):
        _deepen(search, board, depth, reach)
        best, lead = _leaders(search.results)
        reach = REACH_DEVIATIONS * _spawn_deviation(search, board, best)
        if reach - lead < worthwhile or search.evaluations[0] > MAX_EVALUATIONS:
            break
        worthwhile *= DEPTH_COST_RATIO


@kernel
def _deepen(search: Search, board: int, depth: int, reach: float) -> None:
    """Searches the moves, best first, until the rest are too far behind to catch up."""
    bar = ILLEGAL
    for _ in range(MOVES):
        chosen, highest = NO_MOVE, bar
        for move in range(MOVES):
            result = search.results[move]
            if result["depth"] < depth and result["value"] > highest:
                chosen, highest = move, result["value"]
        if chosen == NO_MOVE:
            break
        moved, points = slide(search.slides, board, chosen)
        later, risk = expect(search, moved, depth - 1, chosen)
        result = search.results[chosen]
        result["value"], result["risk"], result["depth"] = points + later, risk, depth
        bar = max(bar, min(highest, points + later) - reach)
