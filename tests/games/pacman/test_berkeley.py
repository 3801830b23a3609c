import json
from itertools import accumulate, groupby
from random import Random

import pytest

from ai.pacman import AGENTS
from ai.player import Player
from games.pacman import classroom
from tests.support.berkeley import berkeley_files, needs_berkeley
from tests.support.pacman import RULES

pytestmark = needs_berkeley

OUTCOMES = {None: None, "win": "win", "lose": "loss"}


def rounds_of(steps):
    numbers = accumulate(step["agent"] == 0 for step in steps)
    return [
        [step for _, step in group]
        for _, group in groupby(zip(numbers, steps, strict=True), lambda pair: pair[0])
    ]


def assert_matches(state, recorded):
    assert state.score == recorded["score"]
    assert list(state.pacman) == recorded["pacman"]
    assert [[*ghost.at, ghost.scared] for ghost in state.ghosts] == recorded["ghosts"]
    assert state.pellets.bit_count() == recorded["food_left"]
    assert RULES.outcome(state) == OUTCOMES[recorded["outcome"]]


def replay_round(state, steps):
    pacman, *ghosts = steps
    asked = []

    def choose(index, ways, odds):
        step = ghosts[index]
        asked.append(step)
        assert list(ways) == step["legal"]
        assert (odds and dict(zip(ways, odds, strict=True))) == pytest.approx(step.get("probs"), abs=1e-6)
        return step["action"]

    assert list(RULES.actions(state)) == pacman["legal"]
    after = classroom.play_round(state, pacman["action"], choose)
    assert asked == [step for step in ghosts if len(step["legal"]) > 1]
    assert after in [successor for _, successor in RULES.successors(state, pacman["action"])]
    return after


@pytest.mark.parametrize("number", range(1, 25))
def test_trace_plays_move_for_move(number):
    (path,) = berkeley_files(f"traces/{number:02}_*.json")
    trace = json.loads(path.read_text())
    policy = trace["ghost_policy"].removesuffix("Ghost").lower()
    maze = "\n".join(trace["rows"]).encode()
    state = RULES.start_from_file(maze, Random(0), ghost_policy=policy, ghost_count=trace["num_ghosts"])
    assert_matches(state, trace["initial"])
    for steps in rounds_of(trace["steps"]):
        state = replay_round(state, steps)
        assert_matches(state, steps[-1])
        assert RULES.parse(RULES.position(state)) == state
    assert RULES.outcome(state)


@pytest.mark.parametrize("rules", ["classroom", "arcade"])
def test_all_eleven_mazes_load(rules):
    paths = berkeley_files("layouts/*.lay")
    assert len(paths) == 11
    for path in paths:
        state = RULES.start_from_file(path.read_bytes(), Random(0), rules=rules)
        assert state.pellets.bit_count() == path.read_text().count(".")


def minimax_score(state, depth):
    """As the course searches: by the score alone, which hurries to a sure death. Ours put it off."""
    return max(
        (
            min(minimax_score(after, depth - 1) for _, after in RULES.successors(state, action))
            for action in (RULES.actions(state) if depth else ())
        ),
        default=state.score,
    )


@pytest.mark.parametrize(("depth", "value"), [(1, 9), (2, 8), (3, 7), (4, -492)])
def test_minimax_values_of_the_course_handout(depth, value):
    (path,) = berkeley_files("layouts/minimaxClassic.lay")
    state = RULES.start_from_file(path.read_bytes(), Random(0))
    assert minimax_score(state, depth) == value
    for agent in ("minimax", "alphabeta"):
        insight = Player(RULES, AGENTS[agent](depth=depth), 0).move(state, explain=True).insight
        best = max(candidate.value for candidate in insight.candidates)
        assert best == (value if value > 0 else -997_000)
