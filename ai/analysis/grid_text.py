"""Reads a board that a person has typed or copied: rows of cells, and lines such as `score: 120`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from pydantic_core import from_json

from games.errors import InputError, quoted
from games.grid import Cell
from games.rules import Position

T = TypeVar("T")
Grid = list[list[str]]

MAX_ROWS = 200
MAX_LINE_CHARACTERS = 2000

_FIELD = re.compile(r"([A-Za-z][A-Za-z_ ]{2,20})[:=](.*)")
_NEXT_FIELD = re.compile(r"[,;\s]\s?(?=[A-Za-z][A-Za-z_]{2,20}[:=])")
_ROW_BREAK = re.compile(r"\][ ,]{0,9}\[")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_QUOTED = re.compile(r'"([\d,]{5,7})"')
_DELIMITERS = "\t|;,"
_RULING = re.compile(r"[-=+|:;,\s\u2500-\u257f]*")
_TIDY = str.maketrans("│┃║", "|||", "[]()\"'`\ufe0f")


class CellError(InputError):
    """A fault at one cell, which the page marks if the position is on its board."""

    def __init__(self, cell: Cell, problem: str, at: Cell | None = None) -> None:
        """`cell` is a row and a column of the text. `at` is in the board's coordinates, if those differ."""
        super().__init__(f"row {cell[0] + 1}, column {cell[1] + 1}: {problem}")
        self.at = at or cell


def split_fields(text: str, aliases: Mapping[str, str] | None = None) -> tuple[str, Position]:
    """Returns the text with its `name: value` lines made blank, and their values by name."""
    lines, fields = text.split("\n"), {}
    if len(lines) > MAX_ROWS:
        raise InputError(f"the text has more than the limit of {MAX_ROWS} lines")
    for number, line in enumerate(lines):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"line {number + 1} is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            )
        if not (first := _FIELD.fullmatch(line.strip())):
            continue
        lines[number] = ""
        for field in (first[1] + ":" + _NEXT_FIELD.sub("\n", first[2])).split("\n"):
            name, value = re.split("[:=]", field, maxsplit=1)
            name = "_".join(name.lower().split())
            fields[(aliases or {}).get(name, name)] = _json_or_text(value.strip(" \t,;"))
    return "\n".join(lines), fields


def marks_in(line: str, width: int | None) -> list[str]:
    """Splits a row of single marks. Spaces part them, unless only spaces as empty cells give the width."""
    marks = [mark for mark in line if not mark.isspace() and mark not in _DELIMITERS]
    spaced = line.strip("|")
    is_spaced = len(marks) != width and len(spaced) == width and not set(spaced) & set(_DELIMITERS)
    return [mark.strip() for mark in spaced] if is_spaced else marks


def read_grid(
    text: str,
    width: int | None = None,
    height: int | None = None,
    split: Callable[[str, int | None], list[str]] = marks_in,
) -> Grid:
    """Returns rows of equal length, in which an empty field is "". Raises InputError."""
    text = text if "\n" in text.strip() else text.replace("/", "\n")
    text = _QUOTED.sub(lambda number: without_thousands(number[1]), text)
    lines = _ROW_BREAK.sub("\n", text).translate(_TIDY).split("\n")
    rows = [(line, _cells_in(line, width, split)) for line in lines if line.strip(" ")]
    grid = _without_ruling(rows, width, height)
    if not grid:
        raise InputError("the text has no rows of cells")
    cells = [cell for row in grid for cell in row]
    if width and height and len(cells) == width * height and len(grid) in (1, len(cells)):
        return [cells[first : first + width] for first in range(0, len(cells), width)]
    width = width or len(grid[0])
    for number, row in enumerate(grid):
        if len(row) != width:
            problem = f"the row {quoted(' '.join(row))} should have {width} cells, not {len(row)}"
            hint = " (write an empty cell as a dot)" if len(row) < width else ""
            raise CellError((number, min(len(row), width)), problem + hint)
    if height and len(grid) != height:
        raise CellError((min(len(grid), height), 0), f"there should be {height} rows, not {len(grid)}")
    return grid


def translate(grid: Grid, meanings: Mapping[str, T], known: str) -> list[list[T]]:
    """Looks each cell up, whatever its case. Raises CellError."""
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            if cell.upper() not in meanings:
                raise CellError((row, column), f"unknown mark {quoted(cell)} (known: {known})")
    return [[meanings[cell.upper()] for cell in cells] for cells in grid]


def without_thousands(text: str) -> str:
    """Returns "1,024" as "1024", and any other text as it is."""
    return text.replace(",", "") if _THOUSANDS.fullmatch(text) else text


def cells_holding(grid: Sequence[Sequence[T]], *values: T) -> list[Cell]:
    return [
        (row, column) for row, line in enumerate(grid) for column, held in enumerate(line) if held in values
    ]


def _cells_in(line: str, width: int | None, split: Callable[[str, int | None], list[str]]) -> list[str]:
    """Where one delimiter parts the row into its cells, a field may be empty."""
    for delimiter in _DELIMITERS:
        fields = [field.strip() for field in line.split(delimiter)]
        for cells in (fields, fields[1:-1] if not fields[0] + fields[-1] else []):
            if len(cells) == width and all(len(split(cell, 1)) <= 1 for cell in cells):
                return ["".join(split(cell, 1)) for cell in cells]
    return split(line, width)


def _without_ruling(rows: list[tuple[str, list[str]]], width: int | None, height: int | None) -> Grid:
    """Drops the lines of a frame or a table. One of dashes or of bare delimiters may be an empty row."""
    marked = [cells for line, cells in rows if not _RULING.fullmatch(line)]
    if len(marked) == height:
        return marked
    blanks = {"", "-"} if not marked or any("-" in cells for cells in marked) else {""}
    width = width or (len(marked[0]) if marked else None)
    return [
        cells
        for line, cells in rows
        if not _RULING.fullmatch(line) or (len(cells) == width and set(cells) <= blanks)
    ]


def _json_or_text(value: str) -> object:
    try:
        return from_json(without_thousands(value))
    except ValueError:
        return value
