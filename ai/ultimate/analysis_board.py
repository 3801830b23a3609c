"""Ultimate tic-tac-toe on the analysis board: nine rows of nine marks."""

from functools import partial

from ai.analysis.board import AnalysisBoard, Reading
from ai.analysis.grid_text import split_fields
from ai.tictactoe.analysis_board import check_one_winner, read_marks
from ai.ultimate.geometry import locate
from games.errors import InputError
from games.grid import Cell
from games.rules import Position
from games.tictactoe import result_of
from games.ultimate import UltimateState, small_board

_SIDE = 9
_NODES = (50_000, 800_000, 4_000_000, 12_000_000)


class Board(AnalysisBoard[UltimateState, int]):
    levels = tuple(f"champion:nodes={nodes}" for nodes in _NODES)

    def read_text(self, text: str) -> Reading:
        grid, fields = read_marks(text, _SIDE)
        if "/" not in text and "[" not in text and len(split_fields(text)[0].strip().splitlines()) == 1:
            raise InputError("81 marks in one line may go by rows or by boards; write them as nine rows")
        cells = "".join(grid[row][column] for row, column in map(locate, range(_SIDE**2)))
        is_open = "board" not in fields and fields["moves"]
        doubt = "The text does not say which board is to be played in, so choose it." if is_open else None
        return Reading({**fields, "cells": cells}, doubt)

    def check_cells(self, position: Position) -> None:
        if isinstance(cells := position.get("cells"), str) and len(cells := cells.upper()) == _SIDE**2:
            boards = [small_board(cells, board) for board in range(_SIDE)]
            for board, marks in enumerate(boards):
                check_one_winner(marks, partial(_cell_of_board, board))
            check_one_winner("".join(map(result_of, boards)), lambda board: _cell_of_board(board, 4))


def _cell_of_board(board: int, cell: int) -> Cell:
    return locate(_SIDE * board + cell)
