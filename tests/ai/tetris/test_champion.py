from pathlib import Path

import numpy as np
import pytest

from ai.player import Player, play_match
from ai.tetris.champion import Champion, shipped_weights
from ai.tetris.fitness import ragged_rows
from ai.training.weights import Header, save_weights
from games.errors import InputError
from games.match import opening
from games.tetris.state import HOLD
from tests.support.tetris import (
    DOUBLE_CELLS,
    DOUBLE_SLOT,
    RULES,
    cave_states,
    guideline,
    research,
    research_states,
    step,
)

SAMPLES = Path(__file__).parents[2] / "samples" / "weights"


def think(state, **parameters):
    return Player(RULES, Champion(**parameters), 0).move(state, explain=True)


def test_a_marathon_scores_far_more_than_tetrises_alone_could():
    match = play_match(RULES, Champion(), seed=1)
    assert RULES.outcome(match.state) == "win"
    assert match.state.score > 550_000
    assert sum(action != HOLD and action.spin == "full" for action in match.actions) > 30


def test_it_digs_out_of_a_ragged_stack():
    rows = ragged_rows(np.random.default_rng(1), 12)
    start = RULES.parse(RULES.position(opening(RULES, 1)) | {"rows": rows})
    assert len(start.rows) == 12
    end = play_match(RULES, Champion(), seed=1, start=start, max_moves=150).state
    assert RULES.outcome(end) is None
    assert "#" not in "".join(end.rows)


def test_it_lasts_a_thousand_lines_in_a_low_well_under_research_rules():
    start = opening(RULES, 1, rules="research", height=10, goal=1000)
    assert RULES.outcome(play_match(RULES, Champion(), seed=1, start=start).state) == "win"


def test_it_holds_for_a_t_spin_and_says_so():
    decision = think(guideline(DOUBLE_SLOT, "O", hold="T", queue="T"), depth=1)
    assert decision.action == HOLD
    assert decision.insight.why == "Holds the O and puts the T in columns 4–6 for a T-spin double."
    assert (
        sorted(shape["at"] for shape in decision.insight.shapes if shape.get("tone") == "good")
        == DOUBLE_CELLS
    )


def test_every_action_has_a_value_and_the_plan_can_be_played():
    bare = [guideline(queue="", **fields) for fields in ({}, {"hold": "T"}, {"hold_used": True})]
    low = [opening(RULES, 1, height=4), guideline(["...#......"] * 21, "O", hold="I")]
    for state in [*bare, *low, *cave_states(40, seed=5), *research_states(40, seed=5)]:
        decision = think(state)
        values = {candidate.action: candidate.value for candidate in decision.insight.candidates}
        assert sorted(map(str, values)) == sorted(map(str, RULES.actions(state)))
        assert values[decision.action] == max(values.values()) or "did not shortlist" in decision.insight.why
        assert decision.insight.plan[0] == decision.action
        for action in decision.insight.plan:
            state = state if RULES.outcome(state) else step(state, action)


def test_the_move_after_a_hold_is_remembered_only_for_that_very_state():
    state = guideline(DOUBLE_SLOT, "O", hold="T", queue="T")
    held = step(state, HOLD)
    past_the_slot = held._replace(active=held.active._replace(x=7, y=1))
    for following in (held, past_the_slot, guideline(piece="I")):
        player = Player(RULES, Champion(depth=1), 0)
        assert player.move(state).action == HOLD
        assert player.move(following).action == think(following, depth=1).action


def test_a_preview_is_used_under_research_rules():
    state = research(["######...."] * 2, "O", queue="O")
    for action in think(state).insight.plan:
        state = step(state, action)
    assert state.lines == 2


@pytest.mark.parametrize(
    ("arrays", "reason"),
    [
        (lambda good: {"research": good}, "not trained under guideline rules"),
        (lambda good: {"other": good}, "neither rule set"),
        (lambda good: {"guideline": good}, "not float64"),
        (lambda good: {"research": good * 1e9}, "larger than the limit"),
    ],
)
def test_unfit_weights_are_refused(tmp_path, arrays, reason):
    path = tmp_path / "mine.npz"
    save_weights(path, Header(game="tetris", agent="champion"), arrays(shipped_weights()["research"]))
    with pytest.raises(InputError, match=reason):
        think(guideline(), weights=str(path))


@pytest.mark.parametrize("rules", ["guideline", "research"])
def test_version_1_weights_still_play_well(rules):
    agent = Champion(weights=str(SAMPLES / f"tetris-{rules}-v1.npz"))
    start = opening(RULES, 1, rules=rules, height=10, goal=40)
    assert RULES.outcome(play_match(RULES, agent, seed=1, start=start).state) == "win"
