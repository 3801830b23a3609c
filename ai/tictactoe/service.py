"""The move service: O's move on a board of nine marks, at a chosen level."""

from random import Random

from ai.tictactoe.levels import ODDS_OF_THINKING, thinks
from ai.tictactoe.solver import best_cells, verdicts
from games.errors import InputError, quoted
from games.tictactoe import EMPTY, TIED, checked_marks, open_cells, result_of

PLAYER = "O"


def next_move(request: object, rng: Random) -> int:
    """Returns the cell, from 1 to 9, that answers a request's decoded body. Raises InputError."""
    if not isinstance(request, dict):
        raise InputError("the request should be an object with board_state and difficulty_level")
    fields = {str(name).lower(): value for name, value in request.items()}
    for name in ("board_state", "difficulty_level"):
        if fields.get(name) is None:
            raise InputError(f"{name}: is missing")
    cells, level = _board(fields["board_state"]), _level(fields["difficulty_level"])
    choices = best_cells(verdicts(cells, PLAYER)) if thinks(level, rng) else open_cells(cells)
    return rng.choice(choices) + 1


def _board(given: object) -> str:
    if isinstance(given, list) and all(isinstance(mark, str) and len(mark) == 1 for mark in given):
        given = "".join(given)
    if not isinstance(given, str):
        raise InputError(f"board_state: should be a string or a list of marks, not {quoted(given)}")
    cells = checked_marks(given.strip(), 9, "board_state", f"XO{EMPTY}{TIED}")
    if (result := result_of(cells)) != EMPTY:
        reason = "the board is full" if result == TIED else f"{result} has won"
        raise InputError(f"board_state: the game is over: {reason}")
    return cells


def _level(given: object) -> str:
    if isinstance(given, str) and (level := given.strip().lower()) in ODDS_OF_THINKING:
        return level
    raise InputError(
        f"difficulty_level: unknown level {quoted(given)} (known: {', '.join(ODDS_OF_THINKING)})"
    )
