"""Shows the line of play that a beam search has found."""

from collections.abc import Sequence

from ai.insight import Shape
from ai.tetris import explain
from ai.tetris.kernels.marathon_features import NO_SLOT, POINTING_DOWN, find_t_slot
from ai.tetris.kernels.moves import pose_of
from ai.tetris.kernels.stack import stack_of
from games.tetris.board import clear_rows, mask_of
from games.tetris.pieces import cells_at
from games.tetris.scoring import is_difficult
from games.tetris.state import HOLD, Action, Placement, TetrisState

Line = list[tuple[str, Placement]]
"""Pieces, and where each goes."""


def shapes(board: int, ranked: Sequence[Placement], line: Line) -> list[Shape]:
    plan = explain.numbered_plan(board, [placement.cells for _, placement in line])
    return [*_stack_marks(board), *explain.ghosts(ranked), *plan]


def as_actions(state: TetrisState, line: Line, chosen: Action) -> list[Action]:
    actions: list[Action] = []
    held, waiting = state.hold or "", state.piece + state.queue
    for piece, placement in line:
        if piece != waiting[0] or (chosen == HOLD and not actions):
            actions.append(HOLD)
            held, waiting = waiting[0], held + waiting[1:]
        actions.append(placement)
        waiting = waiting[1:]
    return [chosen, *actions[1:]]


def why(state: TetrisState, line: Line, holds: bool) -> str:
    piece, first = line[0]
    placing = explain.describe(state._replace(piece=piece), first)
    if holds:
        placing = f"Holds the {state.piece} and {placing[0].lower()}{placing[1:]}"
    board = state.board
    for number, (_, placement) in enumerate(line, start=1):
        after, cleared = clear_rows(board | mask_of(placement.cells))
        if is_difficult(len(cleared), placement.spin):
            if number == 1:
                return f"{placing}{', back to back' if state.back_to_back else ''}."
            return (
                f"{placing}, building towards a {explain.clear_name(board, placement)} with piece {number}."
            )
        board = after
    return f"{placing}, which leads to the best stack that it can see."


def _stack_marks(board: int) -> list[Shape]:
    """Returns a T-slot, and the holes apart from it."""
    column, level = find_t_slot(stack_of(board))
    slot = () if column == NO_SLOT else cells_at("T", pose_of(POINTING_DOWN, column, level))
    marks: list[Shape] = [{"kind": "cell", "at": list(cell), "tone": "good"} for cell in slot]
    return marks + [hole for hole in explain.hole_marks(board) if tuple(hole["at"]) not in slot]
