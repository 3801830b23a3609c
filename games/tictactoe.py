"""Tic-tac-toe, and what its ultimate form shares with it."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from pydantic import Field

from games.chance import Random
from games.driver import Driver
from games.errors import InputError, Model, quoted, validated
from games.game import Game
from games.rules import Outcome, Position, PositionModel, Rules, Scalar, State

Mark = Literal["X", "O"]

EMPTY = "_"
TIED = "C"
"""The result of a full board with no line. As a cell of a larger board, it blocks both sides."""
OTHER: dict[str, Mark] = {"X": "O", "O": "X"}
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
OUTCOMES: dict[str, Outcome | None] = {"X": "win", "O": "loss", TIED: "draw", EMPTY: None}

_BOARDS_REMEMBERED = 2**15


def has_line(cells: str, mark: str) -> bool:
    return any(cells[a] == cells[b] == cells[c] == mark for a, b, c in LINES)


@lru_cache(_BOARDS_REMEMBERED)
def result_of(cells: str) -> str:
    """The mark that has won these nine cells, TIED if they are full, and EMPTY while play can go on."""
    for mark in OTHER:
        if has_line(cells, mark):
            return mark
    return EMPTY if EMPTY in cells else TIED


@lru_cache(_BOARDS_REMEMBERED)
def open_cells(cells: str, first: int = 0) -> tuple[int, ...]:
    """The playable ones of nine cells, numbered from `first`. A won board has none."""
    if result_of(cells) != EMPTY:
        return ()
    return tuple(cell for cell, mark in enumerate(cells, first) if mark == EMPTY)


def marked(cells: str, cell: int, mark: str) -> str:
    return cells[:cell] + mark + cells[cell + 1 :]


def checked_marks(text: str, count: int, what: str, allowed: str = "XO_") -> str:
    """`text` in capitals, if it is `count` of the allowed marks. Raises InputError."""
    if len(text) != count:
        raise InputError(f"{what}: should have {count} marks, not {len(text)}")
    for mark in text:
        if mark not in allowed + allowed.lower():
            raise InputError(f"{what}: unknown mark {quoted(mark)} (known: {', '.join(allowed)})")
    return text.upper()


def refuse_two_winners(cells: str, what: str) -> None:
    if has_line(cells, "X") and has_line(cells, "O"):
        raise InputError(f"position.cells: both X and O have three in a line on {what}")


class MarkedState(State, Protocol):
    @property
    def player(self) -> Mark: ...


M = TypeVar("M", bound=MarkedState)


class MarkSettings(Model):
    first: Mark = Field("X", description="The mark that moves first")


class MarkPosition(PositionModel):
    cells: str
    player: Mark


class MarkRules(Rules[M, int]):
    """X and O take turns to mark a cell, and nothing is left to chance."""

    seats = ("X", "O")

    @abstractmethod
    def play(self, state: M, action: int) -> M:
        """The state after an action that is known to be legal."""

    def step(self, state: M, action: int, rng: Random) -> M:
        return self.play(state, self.legal_action(state, action))

    def successors(self, state: M, action: int) -> Sequence[tuple[float, M]]:
        return [(1.0, self.play(state, self.legal_action(state, action)))]

    def mover(self, state: M) -> int:
        return self.seats.index(state.player)

    def settings(self, state: M) -> dict[str, Scalar]:
        return {"first": OTHER[state.player] if state.moves % 2 else state.player}


class MarkDriver(Driver[Any, int], frozen=True):
    """The page sends whole actions, so there are no keys."""

    keys = ()

    def pace(self, state: object) -> int:
        return 600


class TicTacToeState(NamedTuple):
    cells: str
    player: Mark
    moves: int = 0
    idle_moves: int = 0
    draws: int = 0


class TicTacToe(MarkRules[TicTacToeState]):
    name = "tictactoe"
    settings_model = MarkSettings

    def start(self, rng: Random, **settings: object) -> TicTacToeState:
        return TicTacToeState(EMPTY * 9, validated(MarkSettings, settings, "settings").first)

    def actions(self, state: TicTacToeState) -> Sequence[int]:
        return open_cells(state.cells)

    def play(self, state: TicTacToeState, action: int) -> TicTacToeState:
        cells = marked(state.cells, action, state.player)
        return TicTacToeState(cells, OTHER[state.player], state.moves + 1, 0, state.draws)

    def outcome(self, state: TicTacToeState) -> Outcome | None:
        return OUTCOMES[result_of(state.cells)]

    def position(self, state: TicTacToeState) -> Position:
        return state._asdict()

    def parse(self, position: object) -> TicTacToeState:
        given = validated(MarkPosition, position, "position")
        cells = checked_marks(given.cells, 9, "position.cells")
        refuse_two_winners(cells, "the board")
        return TicTacToeState(cells, given.player, given.moves, given.idle_moves, given.draws)


GAME = Game(
    rules=TicTacToe(),
    title="Tic-tac-toe",
    blurb="Three in a row, on one board or on nine at once.",
    driver=MarkDriver,
    opponent="medium",
)
