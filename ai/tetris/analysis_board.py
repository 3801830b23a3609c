"""Tetris on the analysis board: rows of blocks or a fumen, and the piece that came."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from py_fumen_py.constant import FieldConstants, FieldConstants110
from py_fumen_py.fumen_buffer import FumenBufferReader
from py_fumen_py.quiz import Quiz

from ai.analysis.board import AnalysisBoard, ChanceResult, Reading
from ai.analysis.grid_text import CellError, read_grid, split_fields, translate
from games.errors import InputError
from games.rules import Position
from games.tetris.board import EMPTY, WIDTH
from games.tetris.pieces import PIECES
from games.tetris.position import MAX_PREVIEWS
from games.tetris.state import Action, TetrisState

_GREY = "#"
_MARKS = {
    **dict.fromkeys(("", *"._-0·□░⬛"), EMPTY),
    **dict.fromkeys("#XG*@123456789█■▓🟫", _GREY),
    **dict(zip(PIECES + "🟦🟧🟨🟩🟪🟥", PIECES + "JLOSTZ", strict=True)),
}
_ALIASES = {"next": "queue", "current": "piece", "held": "hold"}
_FUMEN = re.compile(r"[vmd](11[05])@([^&#]*)")
_MAX_FUMEN_CHARACTERS = 6000
"""The longest first page: a field in which no two neighbours are alike, and the longest comment."""
_GUESSED_PIECE = "T"


class Board(AnalysisBoard[TetrisState, Action]):
    levels = (
        "champion",
        "champion:depth=7,width=250,shortlist=12",
        "champion:depth=7,width=2000,shortlist=34",
    )
    chance_question = "Which piece came?"

    def read_text(self, text: str) -> Reading:
        fumen = _FUMEN.search(unquote(text))
        position, doubts = _read_fumen(*fumen.groups()) if fumen else (_read_rows(text), [])
        if len(position["queue"]) > MAX_PREVIEWS:
            doubts.append(f"Only the first {MAX_PREVIEWS} pieces of its queue are kept.")
        if not position["piece"]:
            doubts.append("It names no piece in play, so choose one.")
        settled = {"piece": position["piece"] or _GUESSED_PIECE, "queue": position["queue"][:MAX_PREVIEWS]}
        return Reading(position | settled, " ".join(doubts) or None)

    def check_cells(self, position: Position) -> None:
        rows = position.get("rows")
        if not isinstance(rows, list) or position.get("rules") == "research":  # That can end with full rows.
            return
        for number, row in enumerate(rows):
            if isinstance(row, str) and len(row) == WIDTH and EMPTY not in row:
                y = len(rows) - 1 - number
                raise CellError((number, 0), "this row is full, and would have been cleared", at=(0, y))

    def name_results(self, before: TetrisState, results: Sequence[TetrisState]) -> list[ChanceResult]:
        return [ChanceResult(result.queue[-1:] or result.piece) for result in results]

    def before_chance(self, before: TetrisState, results: Sequence[TetrisState]) -> Position:
        position, queue = self.rules.position(results[0]), results[0].queue
        return position | ({"queue": queue[:-1]} if queue else {"piece": ""})


def _read_rows(text: str) -> Position:
    text, fields = split_fields(text, _ALIASES)
    grid = read_grid(text.replace("[]", _GREY), WIDTH)
    rows = translate(grid, _MARKS, f"# or one of {PIECES} for a block, . or _ for an empty cell")
    piece, queue, hold = (_letters(fields.get(name)) for name in ("piece", "queue", "hold"))
    return {**fields, "rows": list(map("".join, rows)), "piece": piece, "queue": queue, "hold": hold or None}


def _letters(value: object) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return re.sub(r"^NONE$|[\s,;-]", "", text.upper())


def _read_fumen(version: str, data: str) -> tuple[Position, list[str]]:
    """Reads the first page: its field, and its quiz or else the piece that it places."""
    constants = FieldConstants110 if version == "110" else FieldConstants
    try:
        reader = FumenBufferReader(constants, re.sub(r"[?\s\"']", "", data)[:_MAX_FUMEN_CHARACTERS])
        field, action = reader.read_field()[0], reader.read_action()
        quiz = Quiz(reader.read_comment() if action.comment else "")
    except (ValueError, LookupError):
        raise InputError("the fumen is damaged or cut short") from None
    rows = field.string(with_garbage=False).replace("_", EMPTY).replace("X", _GREY).split()
    placed = action.operation.mino
    pieces = quiz.active + quiz.nexts if quiz.is_valid else placed.name if placed.is_colored() else ""
    position = {"rows": rows, "piece": pieces[:1], "queue": pieces[1:], "hold": quiz.hold or None}
    return position, ["This is the first of the fumen's pages."] if reader else []
