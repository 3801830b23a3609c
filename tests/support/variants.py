"""Every game under every named choice of its settings, found through the registry alone."""

import random

import pytest

from games.match import PERSON, Match, Mover, opening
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


def edited_at_random(match, rng, moves):
    """Plays on, starts a variation, makes a line the main one, or deletes one."""
    line_id, draw = rng.choice(list(match.lines)), rng.random()
    if draw < 0.2:
        return match.with_main_line(line_id)
    if draw < 0.3 and len(match.lines) > 1:
        return match.without_line(line_id)
    match = match.seek(rng.randint(0, match.lines[line_id].length) if draw < 0.75 else None, line_id)
    given = frozenset({"rewind"} if match.next_id > 1 or not match.at_end else ())
    name = rng.choice([PERSON, "champion", "random"])
    for _ in range(rng.randint(1, moves)):
        if actions := match.rules.actions(match.state):
            person = f"seat {match.rules.mover(match.state)}" if name == PERSON else ""
            match = match.play(rng.choice(actions), Mover(name, person, given))
    return match


def branching_match(rules, /, seed, edits=20, moves=6):
    rng, match = random.Random(seed), random_match(rules, seed, moves)
    for _ in range(edits):
        match = edited_at_random(match, rng, moves)
    return match


def random_states(rules, /, seed, moves=300, **settings):
    return [state for state, _ in random_match(rules, seed, moves, **settings).history()]


def movers_of(match):
    """The name of whoever made each move of the line."""
    return [run.mover.name for run, count in match.line.counted_runs() for _ in range(count)]
