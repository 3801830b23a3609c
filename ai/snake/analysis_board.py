"""Snake on the analysis board: rows of marks, and the apple that came."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ai.analysis.board import AnalysisBoard, ChanceResult, Reading
from ai.analysis.grid_text import CellError, Grid, cells_holding, read_grid, split_fields, translate
from games.errors import InputError
from games.grid import DIRECTIONS, OPPOSITE, Cell, Direction, neighbour
from games.rules import Position
from games.snake.state import MAX_SIDE, MIN_SIDE, SnakeState

_HEAD, _BODY, _APPLE, _EMPTY = "head", "body", "apple", "empty"
_MARKS = {
    **dict.fromkeys("H@", _HEAD),
    **dict.fromkeys("OSBXT#", _BODY),
    **dict.fromkeys("*AF", _APPLE),
    **dict.fromkeys(("", *"._-·"), _EMPTY),
    **dict(zip("^V<>↑↓←→", DIRECTIONS * 2, strict=True)),
}
_LEGEND = "H head, o body, ^ v < > body that points towards the head, * apple, . empty"
_MAX_STEPS = 5000
"""Ordering a body is the Hamiltonian path problem, so the search gives up and asks for arrows."""
_ASK_FOR_ARROWS = "write the body as ^ v < >, each pointing towards the head"


class Board(AnalysisBoard[SnakeState, Direction]):
    chance_question = "Tap where the new apple came"

    def read_text(self, text: str) -> Reading:
        text, fields = split_fields(text)
        cells = read_grid(text)
        height, width = len(cells), len(cells[0])
        if not MIN_SIDE <= min(height, width) <= max(height, width) <= MAX_SIDE:
            raise InputError(
                f"the board is {width} by {height}, but each side is {MIN_SIDE} to {MAX_SIDE} cells"
            )
        grid = translate(cells, _MARKS, _LEGEND)
        body = _body_from(_only(grid, _HEAD), grid)
        apple = _only(grid, _APPLE) if len(body) < width * height else None
        return Reading({**fields, "width": width, "height": height, "body": body, "apple": apple})

    def name_results(self, before: SnakeState, results: Sequence[SnakeState]) -> list[ChanceResult]:
        return [ChanceResult(cells=[result.apple] if result.apple else []) for result in results]

    def before_chance(self, before: SnakeState, results: Sequence[SnakeState]) -> Position:
        return self.rules.position(results[0]._replace(apple=None))


def _only(grid: Grid, kind: str) -> Cell:
    found = cells_holding(grid, kind)
    if not found:
        raise InputError(f"the board has no {kind} ({_LEGEND})")
    if len(found) > 1:
        raise CellError(found[1], f"a second {kind}")
    return found[0]


def _body_from(head: Cell, grid: Grid) -> list[Cell]:
    """Returns the one order in which the marked cells make a snake. Raises CellError."""
    marks = {(row, column): grid[row][column] for row, column in cells_holding(grid, _BODY, *DIRECTIONS)}
    behind = {
        cell: [
            neighbour(cell, way)
            for way in DIRECTIONS
            if marks.get(neighbour(cell, way)) in (_BODY, OPPOSITE[way])
        ]
        for cell in (head, *marks)
    }
    walks = _walks(head, behind)
    reached, bodies = set[Cell](), []
    for walk in islice(walks, _MAX_STEPS):
        if len(walk) == len(behind):
            bodies.append(list(walk))
        if len(bodies) > 1:
            fork = next(one for one, other in zip(*bodies, strict=True) if one != other)
            raise CellError(fork, f"the body can run two ways here; {_ASK_FOR_ARROWS}")
        reached.add(next(reversed(walk)))
    branch = next((cell for cell, ways in behind.items() if len(ways) > 1), head)
    if next(walks, None):
        raise CellError(branch, f"the body is too tangled to follow from here; {_ASK_FOR_ARROWS}")
    if strays := marks.keys() - reached:
        raise CellError(min(strays), "this part of the body is not joined to the head")
    if not bodies:
        raise CellError(branch, "the body branches here, so no one snake covers it")
    return bodies[0]


def _walks(head: Cell, behind: dict[Cell, list[Cell]]) -> Iterator[dict[Cell, None]]:
    """Yields every walk from the head, as one ordered set that is changed in place."""
    walk, untried = {head: None}, [iter(behind[head])]
    yield walk
    while untried:
        if cell := next((cell for cell in untried[-1] if cell not in walk), None):
            walk[cell] = None
            untried.append(iter(behind[cell]))
            yield walk
        else:
            untried.pop()
            walk.popitem()
