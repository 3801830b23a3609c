import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.engine.credit import credit_of
from games.errors import InputError
from games.registry import MODULES, rules
from games.replay import VERSION, ReplayMismatch, parse_replay, read_replay, write_replay
from tests.support.damage import damaged_bytes, damaged_document
from tests.support.variants import branching_match, movers_of, random_match, variants

SAMPLES = sorted((Path(__file__).parents[1] / "samples" / "replays").glob("*.json"))

FIRST_VERSIONS = {"tetris-versus": 2}
VARIATION = {
    "parent": 0,
    "fork": 3,
    "actions": ["sideways"],
    "movers": [["person", 1]],
    "result": {"outcome": None, "score": 0, "moves": 4},
}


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
    stored, written = json.loads(path.read_bytes()), json.loads(write_replay(match, replay.nicknames))
    assert written == {**written, **stored, "version": VERSION}


@pytest.mark.parametrize("game", MODULES)
def test_lines_and_who_earned_them_survive_the_file(game):
    def summary(match):
        seats = range(len(match.rules.seats))
        return Counter(
            (
                tuple(match.seek(line_id=line_id).actions),
                tuple(movers_of(match.seek(line_id=line_id))),
                tuple(credit_of(line, seat).kind for seat in seats),
                (line.fork, line.parent is None),
            )
            for line_id, line in match.lines.items()
        )

    match = branching_match(rules(game), seed=3)
    assert len(match.lines) > 3
    assert summary(read_replay(write_replay(match))) == summary(match)


def test_a_file_of_version_1_that_starts_in_mid_game_is_not_human():
    document = json.loads(spoilt(version=1, movers=[["person", 20]], end=None))
    assert credit_of(read_replay(json.dumps(document).encode()).line, 0).kind == "human"
    document["start"]["moves"], document["result"]["moves"] = 868, 888
    assert credit_of(read_replay(json.dumps(document).encode()).line, 0).kind == "assisted"


def test_a_replay_of_older_rules_is_refused_by_name(monkeypatch):
    data = spoilt()
    monkeypatch.setattr(type(rules("2048")), "version", 2)
    with pytest.raises(InputError, match="needs version 1 of the rules of 2048, and these are version 2"):
        read_replay(data)


def test_a_change_of_rules_that_leaves_the_score_alone_is_noticed():
    end = json.loads(spoilt())["end"]
    with pytest.raises(ReplayMismatch, match="do not lead to its last position"):
        read_replay(spoilt(end={**end, "board": end["board"][::-1]}))


def test_every_game_has_a_replay_of_every_version():
    replays = [parse_replay(path.read_bytes()) for path in SAMPLES]
    for version in range(1, VERSION + 1):
        existed = {game for game in MODULES if FIRST_VERSIONS.get(game, 1) <= version}
        assert {replay.game for replay in replays if replay.version == version} >= existed


def test_a_replay_reads_after_an_editor_saved_it():
    text = json.dumps(json.loads(spoilt()), indent=2).replace("\n", "\r\n")
    assert read_replay(f"\r\n{text}\r\n\r\n".encode("utf-16")).state == read_replay(spoilt()).state


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (spoilt(version=3, novelty=1), "newer version.*format version 3"),
        (spoilt(rules_version=99), "newer version.*needs version 99 of the rules of 2048"),
        (spoilt(variations=[{**VARIATION, "parent": 2}]), "variation 1 does not branch"),
        (spoilt(variations=[{**VARIATION, "fork": 20}]), "variation 1 does not branch"),
        (spoilt(variations=[VARIATION]), "at move 4 in variation 1"),
        (spoilt(nicknames=["\u202eAda"]), "nicknames.*no control characters"),
        (spoilt(version="one"), "damaged"),
        (spoilt(game="chess"), "unknown game 'chess'"),
        (spoilt(movers=[["person", 10**12]]), "one mover for each action"),
        (spoilt(start={"board": []}), "damaged: position.board"),
        (spoilt()[:-9], "damaged"),
        (b"[]", "not a Pentacade replay"),
    ],
    ids=[
        "format",
        "rules",
        "parent",
        "fork",
        "variation",
        "nickname",
        "version",
        "game",
        "movers",
        "start",
        "cut",
        "other",
    ],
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
    good = write_replay(branching_match(rules(game), seed=1, edits=2, moves=3))
    damaged = data.draw(
        damaged_bytes(good)
        | damaged_document(json.loads(good)).map(lambda spoilt: json.dumps(spoilt).encode())
    )
    try:
        match = read_replay(damaged)
    except InputError:
        return
    assert read_replay(write_replay(match)).state == match.state
