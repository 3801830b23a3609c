"""Results as CSV: one line for each game."""

import csv
import io
from collections.abc import Iterable

from ai.arena.document import Document
from ai.arena.results import is_two_player
from ai.arena.rows import FAULT_ENDINGS

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r", "\n")


def to_csv(document: Document) -> bytes:
    games = [(agent["agent"], game) for agent in document["agents"] for game in agent["games"]]
    columns = ["agent", "seed", "outcome", "score", "moves", "ms_per_move"]
    columns += ["seat", "opponent", "forfeit"] if is_two_player(document) else []
    columns += dict.fromkeys(name for _, game in games for name in game["stats"] if name not in columns)
    columns += ["cutoff", "fault", "message", "replay", "score_at_fault"]

    rows: list[Iterable[object]] = [columns]
    for agent, game in games:
        fault = game.get("fault")
        cells = {
            **game["stats"],
            **game,
            "agent": agent,
            "fault": fault and fault["kind"],
            "message": fault and fault["message"],
        }
        if game["outcome"] in FAULT_ENDINGS:  # So that a mean or a sort of the column never rewards a fault.
            cells |= {"score": document["comparison"]["fault_score"], "score_at_fault": game["score"]}
        rows.append([cells.get(column) for column in columns])
    return csv_bytes(rows)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Returns a CSV file in which users' text stays text."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    # Excel reads UTF-8 only after a BOM, which other programs trip over, so it is written only where needed.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _inert(cell: object) -> object:
    """Returns a cell that a spreadsheet shows as text, and does not run."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_MARKS):
        return f"'{cell}"
    return cell
