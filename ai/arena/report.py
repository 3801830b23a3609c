"""Results as HTML: a report that needs no other file, and its body, which the arena's page shows."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ai.arena import digest
from ai.arena.plots import plots
from ai.arena.results import Document
from games.registry import find_game

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def to_html(document: Document) -> bytes:
    return _templates.get_template("report.html").render(_view(document)).encode(errors="replace")


def to_html_body(document: Document) -> str:
    return _templates.get_template("body.html").render(_view(document))


def _view(document: Document) -> dict[str, Any]:
    return {
        "title": find_game(document["game"]).title,
        "conditions": digest.describe_conditions(document),
        "complete": document["complete"],
        "finished": sum(len(agent["games"]) for agent in document["agents"]),
        "total": document["games_per_agent"] * len(document["agents"]),
        "sentences": document["comparison"]["sentences"],
        "anova": digest.describe_anova(document),
        "tables": digest.tables(document),
        "plots": plots(document),
        "incidents": digest.incidents(document),
    }
