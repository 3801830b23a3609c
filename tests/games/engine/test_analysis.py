"""Moves on an analysis board, and chance that a person states."""

import json
from random import Random

import pytest

from games.engine.analysis import Explore, untimed
from games.engine.events import Seek
from games.engine.live_game import Seat
from games.engine.step import begin, step
from games.errors import InputError
from games.match import Match, opening
from games.registry import MODULES, find_game
from games.replay import read_replay, write_replay


def board(name):
    game = untimed(find_game(name))
    match = Match.begin(game.rules, opening(game.rules, 1), 1)
    return begin(game, match, [Seat("ada")] * len(game.rules.seats), 0)


def after(live, *events):
    for event in events:
        live, _ = step(live, event, 0)
    return live


def positions(match):
    return [
        [match.seek(index, key).state for index in range(line.length + 1)]
        for key, line in match.lines.items()
    ]


@pytest.mark.parametrize("name", MODULES)
def test_stated_chance_is_kept_in_every_line_and_in_the_replay(name):
    live, rng, seen = board(name), Random(2), {}
    rules = live.match.rules
    for _ in range(30):
        if rng.random() < 0.2 or rules.outcome(live.match.state):
            live = after(live, Seek("ada", rng.randrange(live.match.line.length or 1)))
        action = rng.choice(rules.actions(live.match.state))
        results = rules.possible_results(live.match.state, action)
        result = rng.choice([None, rng.randrange(len(results))])
        live = after(live, Explore("ada", rules.action_to_json(action), result))
        assert result is None or live.match.state == results[result]
        seen[live.match.line_id, live.match.index] = live.match.state
    match = live.match
    assert len(match.lines) > 1
    assert all(match.seek(index, key).state == state for (key, index), state in seen.items())
    assert [state for state, _ in match.history()] == positions(match)[match.line_id][: match.index + 1]
    assert set(map(tuple, positions(read_replay(write_replay(match))))) == set(map(tuple, positions(match)))


def test_a_move_that_a_line_has_is_followed_and_another_result_is_a_variation():
    live = board("2048")
    one, other = live.match.rules.actions(live.match.state)[:2]
    for action, result, line in [(one, 0, 0), (other, 0, 1), (one, 1, 2), (other, None, 1), (one, 0, 0)]:
        live = after(live, Seek("ada", 0), Explore("ada", action, result))
        assert (live.match.line_id, live.match.index) == (line, 1)
    assert len(live.match.lines) == 3


def test_any_piece_may_come_in_a_followed_game_whatever_the_bag_holds():
    live = board("tetris")
    for _ in range(5):
        live = after(live, Explore("ada", live.match.rules.actions(live.match.state)[0], 0))
    assert live.match.state.queue == "IIIII"


def test_a_replay_cannot_state_what_chance_cannot_do():
    live = board("2048")
    live = after(live, Explore("ada", live.match.rules.actions(live.match.state)[0], 0))
    replay = json.loads(write_replay(live.match))
    replay["stated"][0][1]["board"][1][1] = 2048
    with pytest.raises(InputError, match="at move 1: no chance leads"):
        read_replay(json.dumps(replay).encode())


def test_a_real_game_takes_no_stated_chance():
    game = find_game("2048")
    live = begin(game, Match.begin(game.rules, opening(game.rules, 1), 1), [Seat("ada")], 0)
    with pytest.raises(InputError, match="only an analysis board"):
        after(live, Explore("ada", game.rules.actions(live.match.state)[0], 0))
