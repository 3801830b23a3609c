"""What every game and every built-in agent must do. Nothing here names a game."""

import json
import math
import random
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.insight_json import insight_to_json
from ai.parameters import parameters_of
from ai.player import Player, play_match
from ai.registry import agents_of
from games.errors import IllegalAction, InputError
from games.match import Mover, opening
from games.registry import all_games
from tests.support.damage import damaged_document
from tests.support.playing import as_json
from tests.support.variants import random_match, random_states, variants

VARIANTS = list(variants())
every_variant = pytest.mark.parametrize(("rules", "settings"), VARIANTS)
every_agent = pytest.mark.parametrize(
    ("rules", "agent"),
    [
        pytest.param(game.rules, agent, id=f"{game.name}-{name}")
        for game in all_games()
        for name, agent in agents_of(game.name).items()
    ],
)


def sample_states(rules, settings):
    return [state for seed in range(3) for state in random_states(rules, seed, 120, **settings)]


class Tripwire:
    """A generator that offers only what the rules may use, and notices when they do."""

    def __init__(self):
        self.used = False
        self._rng = random.Random(0)

    def random(self):
        self.used = True
        return self._rng.random()


@every_variant
def test_positions_round_trip(rules, settings):
    for state in sample_states(rules, settings):
        position = rules.position(state)
        parsed = rules.parse(as_json(position))
        assert parsed == state
        assert hash(parsed) == hash(state)
        assert as_json(position) == position
        assert {"moves", "idle_moves", "draws"} <= position.keys()
        assert all(hasattr(state, field) for field in position)


@every_variant
def test_states_never_change(rules, settings):
    for state in sample_states(rules, settings)[::7]:
        before = json.dumps(rules.position(state))
        for action in rules.actions(state)[:4]:
            rules.step(state, action, random.Random(1))
            rules.successors(state, action)
        for value in rules.position(state).values():
            if isinstance(value, list | dict):
                value.clear()
        with pytest.raises(AttributeError):
            state.moves = 5
        assert json.dumps(rules.position(state)) == before


@every_variant
def test_a_seed_repeats(rules, settings):
    assert random_states(rules, 11, **settings) == random_states(rules, 11, **settings)
    assert random_states(rules, 11, **settings) != random_states(rules, 12, **settings)


@every_variant
def test_successors_are_what_step_gives_and_sum_to_one(rules, settings):
    for state in sample_states(rules, settings)[::3]:
        for action in rules.actions(state)[:5]:
            successors = rules.successors(state, action)
            assert math.isclose(sum(probability for probability, _ in successors), 1)
            assert all(probability > 0 for probability, _ in successors)
            rng = Tripwire()
            after = rules.step(state, action, rng)
            assert after in [successor for _, successor in successors]
            assert after.draws > state.draws or not rng.used


@every_variant
def test_there_are_actions_exactly_until_the_game_ends(rules, settings):
    for state in sample_states(rules, settings):
        assert bool(rules.actions(state)) == (rules.outcome(state) is None)


@every_variant
def test_actions_round_trip_and_nonsense_is_refused(rules, settings):
    state = opening(rules, 3, **settings)
    for action in rules.actions(state):
        assert rules.legal_action(state, as_json(rules.action_to_json(action))) == action
    for nonsense in (None, True, -1, 1.0, 999, "sideways", [], {}, {"cells": 3}):
        with pytest.raises(IllegalAction):
            rules.legal_action(state, nonsense)
    for nonsense in (None, -1, 999, "sideways"):
        with pytest.raises(IllegalAction):
            rules.step(state, nonsense, random.Random(0))


@every_variant
def test_a_finished_game_takes_no_move(rules, settings):
    match = random_match(rules, 0, 20_000, **settings)
    assert rules.outcome(match.state) in ("win", "loss", "draw")
    assert rules.parse(as_json(rules.position(match.state))) == match.state
    with pytest.raises(IllegalAction):
        match = match.play(match.actions[-1], Mover("random"))


@every_variant
def test_an_unknown_setting_is_refused(rules, settings):
    with pytest.raises(InputError, match="colour"):
        opening(rules, 0, colour="red", **settings)


@cache
def _positions_to_damage(rules):
    return [
        rules.position(state)
        for variant in VARIANTS
        if variant.values[0] is rules
        for state in random_states(rules, 5, 12, **variant.values[1])[::6]
    ]


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
@given(data=st.data())
def test_a_damaged_position_is_refused_or_playable(game, data):
    rules = game.rules
    position = data.draw(damaged_document(data.draw(st.sampled_from(_positions_to_damage(rules)))))
    try:
        state = rules.parse(position)
    except InputError as error:
        assert "position" in str(error)
        return
    assert rules.parse(as_json(rules.position(state))) == state
    if rules.outcome(state) is None:
        action = Player(rules, agents_of(game.name)["champion"](), 0).move(state, explain=True).action
        assert rules.parse(as_json(rules.position(rules.step(state, action, random.Random(0)))))


def _open_states(rules):
    """One position from random play under each variant of this game."""
    for number, variant in enumerate(VARIANTS):
        if variant.values[0] is rules:
            states = [s for s in random_states(rules, number, 40, **variant.values[1]) if rules.actions(s)]
            yield states[len(states) * 2 // 3]


@every_agent
def test_an_agent_takes_over_and_its_insight_matches_its_decision(rules, agent):
    for state in _open_states(rules):
        silent = Player(rules, agent(), 7).move(state)
        watched = Player(rules, agent(), 7).move(state, explain=True)
        assert watched.action == silent.action
        assert watched.action in rules.actions(state)

        insight = as_json(insight_to_json(watched.insight, rules))
        chosen = as_json(rules.action_to_json(watched.action))
        assert insight["why"]
        assert chosen in [candidate["action"] for candidate in insight["candidates"]]
        assert insight.get("plan", [chosen])[0] == chosen
        for candidate in watched.insight.candidates:
            assert candidate.action in rules.actions(state)


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_the_champion_values_every_move_and_plays_the_best(game):
    for state in _open_states(game.rules):
        decision = Player(game.rules, agents_of(game.name)["champion"](), 7).move(state, explain=True)
        values = {candidate.action: candidate.value for candidate in decision.insight.candidates}
        assert values.keys() == set(game.rules.actions(state))
        assert values[decision.action] == max(values.values())


@every_agent
def test_an_agent_repeats_on_a_seed(rules, agent):
    def game():
        return play_match(rules, *[agent() for _ in rules.seats], seed=4, max_moves=3).actions

    assert game() == game()


@every_agent
def test_an_agent_describes_itself(rules, agent):
    assert agent.__doc__
    for parameter in parameters_of(agent).values():
        assert parameter.help
        if parameter.kind in (int, float):
            assert parameter.low <= parameter.default <= parameter.high
