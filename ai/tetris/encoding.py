"""Tetris for Gymnasium: one flat vector; an action for each way that a piece can lock, and hold."""

import numpy as np

from ai.gym.encoding import Observation, one_hot, plane
from games.tetris.board import FIELD_HEIGHT, WIDTH, cells_of
from games.tetris.motion import SPINS
from games.tetris.pieces import OUTLINES, PIECES, outline_of
from games.tetris.state import Action, Placement, TetrisState

DROPS = 4 * WIDTH
"""Outlines times columns: all that research rules leave to choose."""
HOLD_INDEX = len(SPINS) * FIELD_HEIGHT * DROPS
ROWS_ABOVE = 4
LONG_COMBO = 20


def action_count(start: TetrisState) -> int:
    return DROPS if start.rules == "research" else HOLD_INDEX + 1


def action_index(state: TetrisState, action: Action) -> int:
    if not isinstance(action, Placement):
        return HOLD_INDEX
    left, bottom = min(x for x, _ in action.cells), min(y for _, y in action.cells)
    drop = OUTLINES[state.piece].index(outline_of(action.cells)) * WIDTH + left
    if state.rules == "research":
        return drop
    return (SPINS.index(action.spin) * FIELD_HEIGHT + bottom) * DROPS + drop


def observe(state: TetrisState, seat: int) -> Observation:
    """Returns the stack from the floor up; the piece, the hold and the queue; the bag; and three flags."""
    stack = plane((FIELD_HEIGHT, WIDTH), ((y, x) for x, y in cells_of(state.board)))
    pieces = one_hot([state.piece, state.hold, *state.queue], PIECES).T
    bag = [piece in state.bag for piece in PIECES]
    flags = [state.hold_used, state.back_to_back, min(state.combo / LONG_COMBO, 1)]
    return np.concatenate(
        [stack[: state.height + ROWS_ABOVE].ravel(), pieces.ravel(), bag, flags], dtype=np.float32
    )
