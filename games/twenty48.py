"""2048, with the rules of Gabriele Cirulli's original."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeVar

from pydantic import AfterValidator, Field, field_validator

from games.chance import Random, pick_free_cell
from games.errors import quoted, validated
from games.game import Game, Race
from games.grid import DIRECTIONS, Cell, Direction
from games.rules import Count, Effects, Outcome, Position, PositionModel, Rules

SIZE = 4
CELLS = SIZE * SIZE
GOAL = 2048
LARGEST_TILE = 131072
"""No game can make two of these. In a position that has two, they do not merge."""
SPAWNS = ((2, 0.9), (4, 0.1))
"""Each new tile, with its odds."""

T = TypeVar("T")
Line = tuple[int, ...]
Board = tuple[Line, ...]

_TILES = frozenset(2**rank for rank in range(1, LARGEST_TILE.bit_length()))
_EMPTY_BOARD: Board = ((0,) * SIZE,) * SIZE
_FORWARDS = range(SIZE)
_BACKWARDS = _FORWARDS[::-1]
_LINE_CELLS: dict[Direction, list[list[Cell]]] = {
    "up": [[(row, column) for row in _FORWARDS] for column in _FORWARDS],
    "down": [[(row, column) for row in _BACKWARDS] for column in _FORWARDS],
    "left": [[(row, column) for column in _FORWARDS] for row in _FORWARDS],
    "right": [[(row, column) for column in _BACKWARDS] for row in _FORWARDS],
}
"""For each move, the cells of each line, starting from the wall."""


class State(NamedTuple):
    board: Board
    score: int = 0
    moves: int = 0
    idle_moves: int = 0
    """Moves since the last merge."""
    draws: int = 0


class LineTable(dict[Line, T]):
    """A function's result for each line met so far. A look-up is quicker than with `functools.cache`."""

    def __init__(self, function: Callable[[Line], T]) -> None:
        self._function = function

    def __missing__(self, line: Line) -> T:
        return self.setdefault(line, self._function(line))


def _groups(line: Line) -> list[list[int]]:
    """For each tile left after sliding towards index 0, the one or two places that it comes from."""
    groups: list[list[int]] = []
    for place, tile in enumerate(line):
        if not tile:
            continue
        if groups and len(groups[-1]) == 1 and line[groups[-1][0]] == tile < LARGEST_TILE:
            groups[-1].append(place)
        else:
            groups.append([place])
    return groups


def _slide_left(line: Line) -> tuple[Line, int]:
    groups = _groups(line)
    tiles = [line[group[0]] * len(group) for group in groups]
    points = sum(tile for tile, group in zip(tiles, groups, strict=True) if len(group) == 2)
    return (*tiles, *[0] * (SIZE - len(tiles))), points


def _slide_right(line: Line) -> tuple[Line, int]:
    tiles, points = _slide_left(line[::-1])
    return tiles[::-1], points


_GROUPS, _LEFT, _RIGHT = LineTable(_groups), LineTable(_slide_left), LineTable(_slide_right)
_SLIDES = {"up": (True, _LEFT), "down": (True, _RIGHT), "left": (False, _LEFT), "right": (False, _RIGHT)}


def transposed(board: Board) -> Board:
    (a, b, c, d), (e, f, g, h), (i, j, k, m), (n, o, p, q) = board
    return (a, e, i, n), (b, f, j, o), (c, g, k, p), (d, h, m, q)


def slide(board: Board, direction: Direction) -> tuple[Board, int]:
    """The board after a move and before the new tile, and the points that the move scores."""
    vertical, table = _SLIDES[direction]
    first, second, third, fourth = transposed(board) if vertical else board
    (first, a), (second, b), (third, c), (fourth, d) = (
        table[first],
        table[second],
        table[third],
        table[fourth],
    )
    lines = first, second, third, fourth
    return transposed(lines) if vertical else lines, a + b + c + d


def can_move(board: Board) -> bool:
    return not all(map(all, board)) or slide(board, "left")[0] != board or slide(board, "up")[0] != board


def empty_cells(board: Board) -> list[Cell]:
    return [(row, column) for row, line in enumerate(board) for column, tile in enumerate(line) if not tile]


def with_tile(board: Board, cell: Cell, tile: int) -> Board:
    row, column = cell
    line = board[row]
    return (*board[:row], (*line[:column], tile, *line[column + 1 :]), *board[row + 1 :])


def largest_tile(board: Board) -> int:
    return max(map(max, board))


def _spawn(board: Board, rng: Random) -> Board:
    # The tile is drawn before its cell, so that two players on one seed always get the same tile.
    (common, odds), (rare, _) = SPAWNS
    tile = common if rng.random() < odds else rare
    cell = pick_free_cell(rng, CELLS, lambda cell: not board[cell // SIZE][cell % SIZE])
    return with_tile(board, divmod(cell, SIZE), tile)


def _checked_tile(tile: int) -> int:
    if tile and tile not in _TILES:
        raise ValueError(f"{quoted(tile)} is not a tile (0, or a power of two from 2 to {LARGEST_TILE})")
    return tile


_Tile = Annotated[int, Field(strict=True), AfterValidator(_checked_tile)]
_Row = Annotated[list[_Tile], Field(min_length=SIZE, max_length=SIZE)]


class _Position(PositionModel):
    board: Annotated[list[_Row], Field(min_length=SIZE, max_length=SIZE)]
    score: Count = 0

    @field_validator("board")
    @classmethod
    def _has_a_tile(cls, board: list[list[int]]) -> list[list[int]]:
        if not any(map(any, board)):
            raise ValueError("should hold at least one tile")
        return board


class Twenty48(Rules[State, Direction]):
    name = "2048"

    def start(self, rng: Random, **settings: object) -> State:
        validated(self.settings_model, settings, "settings")
        return State(_spawn(_spawn(_EMPTY_BOARD, rng), rng), draws=2)

    def actions(self, state: State) -> list[Direction]:
        board = state.board
        return [direction for direction in DIRECTIONS if slide(board, direction)[0] != board]

    def step(self, state: State, action: Direction, rng: Random) -> State:
        board, *counts = self._moved(state, action)
        return State(_spawn(board, rng), *counts)

    def successors(self, state: State, action: Direction) -> list[tuple[float, State]]:
        board, *counts = self._moved(state, action)
        cells = empty_cells(board)
        return [
            (odds / len(cells), State(with_tile(board, cell, tile), *counts))
            for cell in cells
            for tile, odds in SPAWNS
        ]

    def outcome(self, state: State) -> Outcome | None:
        return None if can_move(state.board) else "loss"

    def position(self, state: State) -> Position:
        return {**state._asdict(), "board": [list(line) for line in state.board]}

    def parse(self, position: object) -> State:
        given = validated(_Position, position, "position")
        return State(tuple(map(tuple, given.board)), given.score, given.moves, given.idle_moves, given.draws)

    def stats(self, state: State) -> dict[str, int]:
        return {"max_tile": largest_tile(state.board)}

    def effects(self, before: State, action: Direction, after: State) -> Effects:
        """Every old tile as [row, column, new row, new column, tile], and the cells that merged or filled."""
        slides: list[list[int]] = []
        merges: list[list[int]] = []
        lines = transposed(before.board) if action in ("up", "down") else before.board
        for cells, line in zip(_LINE_CELLS[action], lines, strict=True):
            from_wall = line[::-1] if action in ("down", "right") else line
            for target, group in zip(cells, _GROUPS[from_wall], strict=False):
                for place in group:
                    slides.append([*cells[place], *target, from_wall[place]])
                if len(group) == 2:
                    merges.append(list(target))
        moved, points = slide(before.board, action)
        return {
            "slides": slides,
            "merges": merges,
            "spawn": next([row, column] for row, column in empty_cells(moved) if after.board[row][column]),
            "points": points,
            "reached_goal": largest_tile(before.board) < GOAL <= largest_tile(after.board),
        }

    def _moved(self, state: State, action: Direction) -> tuple[Board, int, int, int, int]:
        """The next state's fields, with the new tile still to come."""
        if action in DIRECTIONS:
            board, points = slide(state.board, action)
            if board != state.board:
                idle_moves = 0 if points else state.idle_moves + 1
                return board, state.score + points, state.moves + 1, idle_moves, state.draws + 1
        raise self.refusal(state, action)


GAME = Game(
    rules=Twenty48(),
    title="2048",
    blurb="Slide and merge your way to 2048, and far beyond.",
    race=Race(agents=("champion", "expectimax", "minimax", "random"), moves=400, moves_per_second=4),
)
