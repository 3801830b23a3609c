"""Chooses the boards that training plays from, dwelling on the few tight spots where games are decided."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel
from ai.twenty48.kernels.board import fold, spawn
from games.twenty48 import CELLS

BATCH_MOVES = 64
"""Moves played between two updates."""
BOOKMARK_BATCHES = 3
REHEARSAL_BATCHES = 8
LIVES = 5
"""Without a limit, a good player would never see an early board again."""
LARGE_RANK = 11
NEARLY_16384 = 8192 + 4096 + 2048

LANE = np.dtype(
    [
        ("stream", np.uint64, (1,)),
        ("board", np.int64),  # After a move and before the new tile; 0 if the game is over.
        ("score", np.int64),
        ("losses", np.int64),
        ("bookmark", np.int64),  # A board of a few hundred moves ago, from which to rehearse.
        ("next_bookmark", np.int64),
        ("batches", np.int64),  # Since the last bookmark, or since this rehearsal began.
        ("rehearsals_left", np.int64),
        ("survivor", np.int64),  # Where the last rehearsal to get through ended, or 0.
        ("late_board", np.int64),  # Where finales start, or 0.
        ("finale", np.int64),  # Which one this is, or 0 in a whole game.
        ("trail", np.int64, (BATCH_MOVES,)),
        ("points", np.int64, (BATCH_MOVES,)),
    ]
)
"""One game after another. A processor plays one lane, and a GPU thousands at once."""
Lane = Any

PLAYED, FINISHED, SCORED = range(3)
"""A lane's tally: moves, whole games, and those games' points up to their first loss."""


@inline_kernel
def _large_tiles(board: int) -> tuple[int, int]:
    """Returns the sum of the large tiles, and the lowest bit of each one's cell."""
    total = cells = 0
    for shift in range(0, 4 * CELLS, 4):
        rank = board >> shift & 0xF
        if rank >= LARGE_RANK:
            total += 1 << rank
            cells |= 1 << shift
    return total, cells


@inline_kernel
def _jump(lane: Lane, board: int) -> None:
    lane["board"] = lane["bookmark"] = lane["next_bookmark"] = board
    lane["batches"] = 0


@inline_kernel
def begin(lane: Lane, finales: int) -> None:
    """Starts a whole game, or one of the finales that follow it."""
    lane["finale"] = (lane["finale"] + 1) % (finales + 1) if lane["late_board"] else 0
    lane["score"] = lane["losses"] = 0
    _jump(lane, lane["late_board"] if lane["finale"] else spawn(0, lane["stream"]))


@inline_kernel
def _mark(lane: Lane) -> None:
    total, cells = _large_tiles(lane["board"])
    if total == NEARLY_16384 and _large_tiles(lane["next_bookmark"])[0] < total:
        # Few games come near a 32768, but doubling these tiles gives a board of one that did.
        lane["late_board"] = lane["board"] + cells
    lane["batches"] = 0
    lane["bookmark"], lane["next_bookmark"] = lane["next_bookmark"], lane["board"]


@inline_kernel
def choose_next_board(lane: Lane, tally: NDArray[np.int64], rehearsals: int) -> None:
    """Chooses where the next batch starts.

    The run-up to each loss is played again several times. If any of those rehearsals gets through, the game
    goes on from there.
    """
    lost = not lane["board"]
    won = lane["finale"] and lane["board"] != fold(lane["board"])
    lane["batches"] += 1
    if lane["rehearsals_left"]:
        if not lost and not won and lane["batches"] < REHEARSAL_BATCHES:
            return
        lane["rehearsals_left"] -= 1
        if not lost and lane["losses"] < LIVES:
            lane["survivor"] = 0 if won else lane["board"]
    elif lost:
        if not lane["losses"] and not lane["finale"]:
            tally[FINISHED] += 1
            tally[SCORED] += lane["score"]
        lane["losses"] += 1
        lane["rehearsals_left"], lane["survivor"] = rehearsals, 0
    elif won:
        lane["survivor"] = 0
    else:
        if lane["batches"] == BOOKMARK_BATCHES:
            _mark(lane)
        return
    _jump(lane, lane["bookmark"] if lane["rehearsals_left"] else lane["survivor"])
