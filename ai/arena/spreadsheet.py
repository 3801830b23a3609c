"""Results as CSV: one line for each game."""

import csv
import io

from ai.arena.results import Document

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r", "\n")


def to_csv(document: Document) -> bytes:
    games = [(agent["agent"], game) for agent in document["agents"] for game in agent["games"]]
    columns = ["agent", "seed", "outcome", "score", "moves", "ms_per_move"]
    columns += ["seat", "opponent", "forfeit"] if document["opponent"] else []
    columns += dict.fromkeys(name for _, game in games for name in game["stats"] if name not in columns)
    columns += ["cutoff", "fault", "message", "replay"]

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    for agent, game in games:
        fault = game.get("fault") or {}
        cells = {
            **game["stats"],
            **game,
            "agent": agent,
            "fault": fault.get("kind"),
            "message": fault.get("message"),
        }
        writer.writerow(_inert(cells.get(column)) for column in columns)
    # Excel reads UTF-8 only after a BOM, which other programs trip over, so it is written only where needed.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _inert(cell: object) -> object:
    """Returns a cell that a spreadsheet shows as text, and does not run."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_MARKS):
        return f"'{cell}"
    return cell
