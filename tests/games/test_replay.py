import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import InputError
from games.registry import MODULES, rules
from games.replay import ReplayMismatch, parse_replay, read_replay, write_replay
from tests.support.damage import damaged_bytes, damaged_document
from tests.support.variants import random_match, variants

SAMPLES = sorted((Path(__file__).parents[1] / "samples" / "replays").glob("*.json"))


def spoilt(**changes):
    document = json.loads(write_replay(random_match(rules("2048"), 1, 20)))
    return json.dumps({**document, **changes}).encode()


@pytest.mark.parametrize(("rules", "settings"), list(variants()))
def test_a_match_survives_the_file(rules, settings):
    match = random_match(rules, 2, 60, **settings)
    read = read_replay(write_replay(match))
    assert (read.state, read.actions, read.line.runs) == (match.state, match.actions, match.line.runs)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_released_replay_still_plays_to_its_result(path):
    replay = parse_replay(path.read_bytes())
    match = read_replay(path.read_bytes())
    assert len(match.actions) == len(replay.actions) > 0
    assert match.rules.score(match.state) == replay.result.score


def test_every_game_has_a_released_replay():
    assert {parse_replay(path.read_bytes()).game for path in SAMPLES} >= MODULES.keys()


def test_a_replay_reads_after_an_editor_saved_it():
    text = json.dumps(json.loads(spoilt()), indent=2).replace("\n", "\r\n")
    assert read_replay(f"\r\n{text}\r\n\r\n".encode("utf-16")).state == read_replay(spoilt()).state


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (spoilt(version=2, novelty=1), "newer version"),
        (spoilt(rules_version=99), "newer version"),
        (spoilt(version="one"), "damaged"),
        (spoilt(game="chess"), "unknown game 'chess'"),
        (spoilt(movers=[["person", 10**12]]), "one mover for each action"),
        (spoilt(start={"board": []}), "damaged: position.board"),
        (spoilt()[:-9], "damaged"),
        (b"[]", "not a Pentacade replay"),
    ],
    ids=["format", "rules", "version", "game", "movers", "start", "cut", "other"],
)
def test_a_bad_replay_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_replay(data)


def test_a_claim_that_the_moves_do_not_bear_out_is_caught():
    with pytest.raises(ReplayMismatch, match="score=999999"):
        read_replay(spoilt(result={"outcome": None, "score": 999_999, "moves": 20}))
    with pytest.raises(ReplayMismatch, match="at move 1"):
        read_replay(spoilt(actions=["sideways"] * 20))


@pytest.mark.parametrize("game", MODULES)
@given(data=st.data())
def test_a_damaged_replay_is_refused_or_whole(game, data):
    good = write_replay(random_match(rules(game), 1, 6))
    damaged = data.draw(
        damaged_bytes(good)
        | damaged_document(json.loads(good)).map(lambda spoilt: json.dumps(spoilt).encode())
    )
    try:
        match = read_replay(damaged)
    except InputError:
        return
    assert read_replay(write_replay(match)).state == match.state
