"""Results as HTML: a report that needs no other file, and its body, which the arena's page shows."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ai.arena import cross_table, tables
from ai.arena.document import Document
from ai.arena.plots import plots
from ai.arena.replay_links import replay_links
from games.registry import find_game

MAX_AGENTS_IN_FULL = 8
"""With more, each takes one line, and all but the main table and plot are folded away."""

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def to_html(document: Document, folder: Path | None = None) -> bytes:
    """Returns the whole report. Given the `folder` that it is for, it links to replays as files."""
    page = _templates.get_template("report.html")
    return page.render(_view(document), replays=replay_links(document, folder)).encode(errors="replace")


def to_html_body(document: Document) -> str:
    return _templates.get_template("body.html").render(_view(document), replays=[])


def _view(document: Document) -> dict[str, object]:
    listings = 2 if document["round_robin"] else 1
    return {
        "title": find_game(document["game"]).title,
        "conditions": tables.describe_conditions(document),
        "complete": document["complete"],
        "finished": sum(len(agent["games"]) for agent in document["agents"]) // listings,
        "total": document["games_per_agent"] * len(document["agents"]) // listings,
        "is_crowded": len(document["agents"]) > MAX_AGENTS_IN_FULL,
        "sentences": document["comparison"]["sentences"],
        "anova": tables.describe_anova(document),
        "tables": tables.tables(document),
        "cross_table": cross_table.cross_table(document),
        "cross_table_title": cross_table.TITLE,
        "plots": plots(document),
        "incidents": tables.incidents(document),
    }
