"""The file that `new-agent` writes. It is made from the rules, so it suits any game."""

import reprlib
from pathlib import Path

from jinja2 import Template

from ai.registry import package_of
from games.game import Game
from games.match import opening

_TEMPLATE = Path(__file__).with_name("starter.py.jinja")
_EXAMPLE_LENGTH = 80


def starter_source(game: Game) -> str:
    rules = game.rules
    state = opening(rules, 1)
    brief = reprlib.Repr()
    brief.maxtuple, brief.maxstring, brief.maxother = 4, 30, 60
    fields = {name: _cut(brief.repr(getattr(state, name))) for name in rules.position(state)}
    template: Template = Template(_TEMPLATE.read_text("utf-8"), keep_trailing_newline=True, trim_blocks=True)
    return template.render(
        game=game,
        seats=rules.seats,
        settings=rules.settings(state),
        fields=fields,
        helpers=getattr(package_of(game.name), "STATE_HELPERS", ()),
        evaluation=getattr(package_of(game.name), "STARTER_EVALUATION", ()),
        action=rules.actions(state)[0],
    )


def _cut(text: str) -> str:
    return text if len(text) <= _EXAMPLE_LENGTH else f"{text[: _EXAMPLE_LENGTH - 3]}..."
