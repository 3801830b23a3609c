"""Every game under every named choice of its settings, found through the registry alone."""

import random

import pytest

from games.match import Match, Mover, opening
from games.registry import all_games


def _choices(schema):
    for option in schema.get("anyOf", [schema]):
        yield from option.get("enum", ())


def variants():
    for game in all_games():
        yield pytest.param(game.rules, {}, id=game.name)
        for name, schema in game.rules.settings_model.model_json_schema().get("properties", {}).items():
            for choice in _choices(schema):
                if choice != schema.get("default"):
                    yield pytest.param(game.rules, {name: choice}, id=f"{game.name}-{choice}")


def random_match(rules, /, seed, moves=300, **settings):
    rng = random.Random(seed)
    match = Match.begin(rules, opening(rules, seed, **settings), seed)
    while match.index < moves and (actions := rules.actions(match.state)):
        match = match.play(rng.choice(actions), Mover("random"))
    return match


def random_states(rules, /, seed, moves=300, **settings):
    return [state for state, _ in random_match(rules, seed, moves, **settings).history()]


def movers_of(match):
    """The name of whoever made each move of the line."""
    return [run.mover.name for run, count in match.line.counted_runs() for _ in range(count)]
