"""Ultimate tic-tac-toe: nine small boards, each of which is a cell of a large one."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from games.chance import Random
from games.errors import validated
from games.game import Game
from games.rules import Outcome, Position, Scalar
from games.tictactoe import (
    EMPTY,
    OTHER,
    OUTCOMES,
    TIED,
    Mark,
    MarkDriver,
    MarkPosition,
    MarkRules,
    MarkSettings,
    checked_marks,
    marked,
    open_cells,
    refuse_two_winners,
    result_of,
)

RuleSet = Literal["standard", "most-boards", "stay"]


class UltimateSettings(MarkSettings):
    rules: RuleSet = Field(
        "standard",
        description="standard: your cell picks the opponent's board; most-boards: the same, and with no line "
        "the side with more boards wins; stay: play stays in one board until it closes",
    )


class UltimatePosition(MarkPosition):
    board: Annotated[int, Field(strict=True, ge=0, le=8)] | None = None
    rules: RuleSet = "standard"


class UltimateState(NamedTuple):
    cells: str
    """Indexed 9 x board + cell, like the actions."""
    board: int | None
    """The open board that the player must play in, or None for any."""
    player: Mark
    rules: RuleSet
    results: str
    """The large board: each small board's `result_of`. It follows from `cells`, so positions leave it out."""
    moves: int = 0
    idle_moves: int = 0
    draws: int = 0


def small_board(cells: str, board: int) -> str:
    return cells[9 * board : 9 * board + 9]


class Ultimate(MarkRules[UltimateState]):
    name = "ultimate"
    settings_model = UltimateSettings

    def start(self, rng: Random, **settings: object) -> UltimateState:
        chosen = validated(UltimateSettings, settings, "settings")
        return UltimateState(EMPTY * 81, None, chosen.first, chosen.rules, EMPTY * 9)

    def actions(self, state: UltimateState) -> Sequence[int]:
        if state.board is not None:
            return open_cells(small_board(state.cells, state.board), 9 * state.board)
        boards = open_cells(state.results)
        return tuple(chain(*(open_cells(small_board(state.cells, board), 9 * board) for board in boards)))

    def play(self, state: UltimateState, action: int) -> UltimateState:
        board, cell = divmod(action, 9)
        cells = marked(state.cells, action, state.player)
        results = marked(state.results, board, result_of(small_board(cells, board)))
        # The next board is looked up after the move, which may itself have closed it.
        sent_to = _if_open(board if state.rules == "stay" else cell, results)
        player = OTHER[state.player]
        return UltimateState(cells, sent_to, player, state.rules, results, state.moves + 1, 0, state.draws)

    def outcome(self, state: UltimateState) -> Outcome | None:
        result = result_of(state.results)
        if result == TIED and state.rules == "most-boards":
            lead = state.results.count("X") - state.results.count("O")
            result = "X" if lead > 0 else "O" if lead < 0 else TIED
        return OUTCOMES[result]

    def position(self, state: UltimateState) -> Position:
        position = state._asdict()
        del position["results"]
        return position

    def parse(self, position: object) -> UltimateState:
        given = validated(UltimatePosition, position, "position")
        cells = checked_marks(given.cells, 81, "position.cells")
        for board in range(9):
            refuse_two_winners(small_board(cells, board), f"board {board}")
        results = "".join(result_of(small_board(cells, board)) for board in range(9))
        refuse_two_winners(results, "the large board")
        sent_to = _if_open(given.board, results)
        return UltimateState(
            cells, sent_to, given.player, given.rules, results, given.moves, given.idle_moves, given.draws
        )

    def settings(self, state: UltimateState) -> dict[str, Scalar]:
        return {**super().settings(state), "rules": state.rules}

    def stats(self, state: UltimateState) -> dict[str, int]:
        return {"x_boards": state.results.count("X"), "o_boards": state.results.count("O")}


def _if_open(board: int | None, results: str) -> int | None:
    return board if board in open_cells(results) else None


GAME = Game(
    rules=Ultimate(),
    title="Ultimate tic-tac-toe",
    blurb="Nine boards in one: the cell you take picks your opponent's board.",
    driver=MarkDriver,
    cabinet="tictactoe",
    opening_moves=3,
    opponent="medium",
)
