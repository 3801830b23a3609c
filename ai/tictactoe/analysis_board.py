"""Tic-tac-toe on the analysis board: rows of marks."""

from collections.abc import Callable

from ai.analysis.board import AnalysisBoard, Reading
from ai.analysis.grid_text import CellError, cells_holding, read_grid, split_fields, translate
from games.grid import Cell
from games.rules import Position
from games.tictactoe import EMPTY, LINES, OTHER, TicTacToeState, has_line

_MARKS = {
    **dict.fromkeys("X×❌", "X"),
    **dict.fromkeys("O○⭕", "O"),
    **dict.fromkeys(("", *"_.-·*⬜"), EMPTY),
}
_ALIASES = dict.fromkeys(("turn", "to_move", "to_play", "next"), "player")


class Board(AnalysisBoard[TicTacToeState, int]):
    def read_text(self, text: str) -> Reading:
        grid, fields = read_marks(text, 3)
        return Reading({**fields, "cells": "".join(map("".join, grid))})

    def check_cells(self, position: Position) -> None:
        if isinstance(cells := position.get("cells"), str) and len(cells) == 9:
            check_one_winner(cells.upper(), lambda cell: divmod(cell, 3))


def read_marks(text: str, side: int) -> tuple[list[list[str]], Position]:
    """Returns a square of marks, and its fields. Unless they say whose turn it is, the marks do."""
    text, fields = split_fields(text, _ALIASES)
    grid = translate(read_grid(text, side, side), _MARKS, "X, O, and . or _ for an empty cell")
    cells = {mark: cells_holding(grid, mark) for mark in OTHER}
    behind = min(OTHER, key=lambda mark: len(cells[mark]))
    few, many = cells[behind], cells[OTHER[behind]]
    if "player" not in fields and len(many) > len(few) + 1:
        counts = f"{OTHER[behind]} has {len(many)} marks and {behind} has {len(few)}"
        raise CellError(
            many[-1], f"{counts}, so they cannot have taken turns (or add the line “player: {behind}”)"
        )
    return grid, {"moves": len(few + many), **fields, "player": str(fields.get("player", behind)).upper()}


def check_one_winner(cells: str, locate: Callable[[int], Cell]) -> None:
    if has_line(cells, "X") and has_line(cells, "O"):
        line = next(line for line in LINES if all(cells[cell] == "O" for cell in line))
        raise CellError(locate(line[0]), "O has three in a line from here, and X has three too")
