import json

import pytest

from games.errors import InputError
from games.registry import rules
from games.replay import write_replay
from tests.support.command import invoke
from tests.support.variants import random_match

MATCH = random_match(rules("tetris"), seed=3, moves=5)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.json").write_bytes(write_replay(MATCH))
    return tmp_path / "game.json"


def test_a_sound_replay_is_summed_up(path):
    result = invoke("replay", path)
    assert (result.exit_code, result.output) == (
        0,
        f"OK: tetris, seed 3, 5 moves, score {MATCH.state.score}, unfinished.\n",
    )


def test_positions_are_printed_with_the_action_played_in_each(path):
    lines = [json.loads(line) for line in invoke("replay", path, "--positions").output.splitlines()]
    states = [MATCH.rules.parse(line["position"]) for line in lines]
    assert states == [state for state, _ in MATCH.history()]
    assert [*map(MATCH.rules.legal_action, states[:-1], (line["action"] for line in lines))] == MATCH.actions
    assert lines[-1]["action"] is None


def test_a_false_claim_fails_the_check_and_prints_no_positions(path):
    replay = json.loads(path.read_text())
    replay["result"]["score"] += 1
    path.write_text(json.dumps(replay))
    result = invoke("replay", path, "--positions")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "claims" in result.stderr


def test_another_kind_of_file_is_wrong_input(path):
    path.write_text("{}")
    with pytest.raises(InputError, match="not a Pentacade replay"):
        invoke("replay", path)
