import json
import math

import numpy as np
import pytest

from ai.insight_json import MAX_POINTS, MAX_TEXT_CHARACTERS, MAX_TREE_NODES, insight_to_json
from games.errors import InputError
from pentacade import Candidate, Insight, rules
from tests.support.playing import as_json


def encoded(**fields):
    return as_json(insight_to_json(Insight(**fields), rules("2048")))


def test_only_what_was_given_is_sent():
    assert encoded() == {}
    assert encoded(candidates=[Candidate("up", 1.5)], why="So.") == {
        "candidates": [{"action": "up", "value": 1.5}],
        "why": "So.",
    }


def test_numpy_values_and_infinities_become_json():
    assert encoded(
        candidates=[Candidate("up", np.float32(0.5), np.int64(3)), Candidate("down", -math.inf)],
        network=np.ones((1, 2)),
        shapes=[{"kind": "path", "points": np.array([[0, 1], [2, 3]])}],
    ) == {
        "candidates": [{"action": "up", "value": 0.5, "visits": 3}, {"action": "down"}],
        "network": [[1, 1]],
        "shapes": [{"kind": "path", "points": [[0, 1], [2, 3]]}],
    }


def test_too_much_is_cut_short():
    loop = {"label": "again"}
    loop["children"] = [loop] * 50
    insight = encoded(
        why="y" * 9999, tree=loop, shapes=[{"kind": "path", "points": [(0, 0)] * MAX_POINTS}] * 3
    )
    assert len(insight["why"]) == MAX_TEXT_CHARACTERS
    assert json.dumps(insight["tree"]).count("again") == MAX_TREE_NODES
    assert sum(len(shape["points"]) for shape in insight["shapes"]) == MAX_POINTS


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"candidates": ["up"]}, "insight.candidates"),
        ({"candidates": [Candidate("up", "high")]}, "'high' should be a number"),
        ({"shapes": [{"kind": "star"}]}, "not 'star'"),
        ({"shapes": [{"kind": "cell"}]}, "needs 'at'"),
        ({"shapes": [{"kind": "cell", "at": [1]}]}, "2 numbers"),
        ({"shapes": [{"kind": "cell", "at": [1, 1], "tone": "pink"}]}, "not 'pink'"),
        ({"tree": 3}, "insight.tree"),
    ],
)
def test_a_malformed_field_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        encoded(**fields)
