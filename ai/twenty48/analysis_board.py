"""2048 on the analysis board: rows of numbers, and the tile that came."""

import re
from collections.abc import Sequence

from ai.analysis.board import AnalysisBoard, ChanceResult, Reading
from ai.analysis.grid_text import CellError, read_grid, split_fields, without_thousands
from games.errors import quoted
from games.grid import Cell, Direction
from games.rules import Position
from games.twenty48 import LARGEST_TILE, SIZE, State

_TILES = {str(1 << rank): 1 << rank for rank in range(1, LARGEST_TILE.bit_length())}
_EMPTY = ("", "0", ".", "_", "-", "·", "*", "x", "null", "none")
_CELL = re.compile(r"\w+(?:\.\d+)?|[.·*]|(?<!\w)-\w*")
"""Whatever else stands between two numbers is a separator."""


class Board(AnalysisBoard[State, Direction]):
    levels = ("champion:depth=2", "champion", "champion:depth=10,effort=1000")
    chance_question = "Tap where the new tile came"

    def read_text(self, text: str) -> Reading:
        text, fields = split_fields(text)
        fields.pop("best", None)  # The original game shows it beside the score.
        grid = read_grid(text, SIZE, SIZE, _numbers_in)
        board = [
            [_tile((row, column), cell) for column, cell in enumerate(cells)]
            for row, cells in enumerate(grid)
        ]
        return Reading({**fields, "board": board})

    def name_results(self, before: State, results: Sequence[State]) -> list[ChanceResult]:
        slid = _slid(results)
        return [
            ChanceResult(str(tile), [(row, column)])
            for result in results
            for row, line in enumerate(result.board)
            for column, tile in enumerate(line)
            if tile != slid[row][column]
        ]

    def before_chance(self, before: State, results: Sequence[State]) -> Position:
        return {**self.rules.position(results[0]), "board": _slid(results)}


def _slid(results: Sequence[State]) -> list[list[int]]:
    """Returns the board without its new tile, which is all that differs between results."""
    first, last = results[0].board, results[-1].board
    return [
        [tile if tile == other else 0 for tile, other in zip(*lines, strict=True)]
        for lines in zip(first, last, strict=True)
    ]


def _numbers_in(line: str, width: int | None) -> list[str]:
    """A comma parts thousands only where that gives the row its width."""
    grouped = _CELL.findall(" ".join(map(without_thousands, line.split())))
    return grouped if len(grouped) == width else _CELL.findall(line)


def _tile(cell: Cell, text: str) -> int:
    plain = text.lower().removesuffix(".0")
    if plain in _EMPTY:
        return 0
    if plain not in _TILES:
        raise CellError(cell, f"{quoted(text)} is not a tile (0, or a power of two from 2 to {LARGEST_TILE})")
    return _TILES[plain]
