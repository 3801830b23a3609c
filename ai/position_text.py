"""A position as text, for a terminal."""

import json
from importlib import import_module
from importlib.util import find_spec

from ai.registry import package_of
from games.rules import AnyRules, State


def draw_position(rules: AnyRules, state: State) -> str:
    """Returns the board, if the game has a module `board_text`, and the position's plain fields."""
    position, name = rules.position(state), f"{package_of(rules.name).__name__}.board_text"
    rows, drawn = [], ()
    if find_spec(name):
        rows, drawn = import_module(name).draw(position), import_module(name).DRAWN_FIELDS
    fields = [f"{field}={json.dumps(value)}" for field, value in position.items() if field not in drawn]
    return "\n".join([*rows, ", ".join(fields)])
