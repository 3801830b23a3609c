from collections import Counter

import pytest

from games.errors import IllegalAction
from games.match import advance, opening
from games.tetris.pieces import PIECES
from games.tetris.scoring import level_of, lock_points, rows_per_second
from games.tetris.state import HOLD, MAX_SCORE, Placement
from tests.support.tetris import DOUBLE_CELLS, DOUBLE_SLOT, RULES, flat, guideline, research, step, upright

NO_DROP = {"soft_rows": 0, "hard_rows": 0}
WELL = "#########."
TOWER = ["...####..."]


def test_a_new_piece_falls_one_row_unless_it_is_blocked():
    assert RULES.position(guideline())["active"] == {"x": 3, "y": 18, "rotation": 0}
    assert guideline(TOWER * 20).active.y == 19


def test_a_single_with_a_perfect_clear_scores_900():
    after = step(guideline(["######...."], "I"), flat(6, 0) | NO_DROP)
    assert (after.score, after.lines, after.rows) == (900, 1, ())


def test_two_tetrises_that_empty_the_board_score_5250():
    state = guideline([WELL] * 8, "I", queue="I")
    after = step(step(state, upright(9, 0) | NO_DROP), upright(9, 0) | NO_DROP)
    assert (after.score, after.tetrises) == (5250, 2)


def test_a_marathon_of_tetrises_scores_364_400():
    points = [lock_points(4, None, lines > 0, 0, False) * level_of(lines) for lines in range(0, 150, 4)]
    assert sum(points) == 364_400


@pytest.mark.parametrize(("chained", "lines", "score"), [(False, 0, 1200), (True, 0, 1800), (True, 19, 3600)])
def test_a_t_spin_double_scores_by_the_chain_and_the_level_before_it(chained, lines, score):
    state = guideline(DOUBLE_SLOT, back_to_back=chained, lines=lines)
    after = step(state, {"cells": DOUBLE_CELLS, "spin": "full"} | NO_DROP)
    assert (after.score, after.back_to_back, after.rows) == (score, True, ("####......",))


def test_a_t_kicked_against_the_wall_is_a_mini():
    state = guideline([".#########"])
    cells = [[0, 0], [0, 1], [0, 2], [1, 1]]
    assert step(state, {"cells": cells, "spin": "mini"} | NO_DROP).score == 200
    assert step(state, {"cells": cells, "spin": None} | NO_DROP).score == 100
    assert RULES.legal_action(state, {"cells": cells}).spin is None


def test_only_a_plain_clear_ends_the_chain_and_any_other_lock_ends_the_combo():
    state = guideline(["#.........", "######...."], "I", back_to_back=True, combo=2)
    cleared, stacked = step(state, flat(6, 0) | NO_DROP), step(state, flat(1, 1) | NO_DROP)
    assert (cleared.score, cleared.back_to_back, cleared.combo) == (200, False, 3)
    assert (stacked.score, stacked.back_to_back, stacked.combo) == (0, True, 0)


def test_dropped_rows_default_to_the_shortest_path_and_are_never_multiplied():
    state = guideline(piece="I", lines=50)
    assert step(state, flat(0, 0)).score == 38
    assert step(state, flat(0, 0) | {"soft_rows": 5, "hard_rows": 14}).score == 33
    assert RULES.legal_action(guideline(DOUBLE_SLOT), {"cells": DOUBLE_CELLS})[1:] == ("full", 18, 0)


def test_a_placement_is_the_same_in_any_form_and_order():
    state = guideline(DOUBLE_SLOT)
    for action in RULES.actions(state):
        assert RULES.legal_action(state, RULES.action_to_json(action)) == action
    native = RULES.legal_action(state, {"cells": DOUBLE_CELLS})
    assert RULES.successors(state, {"cells": DOUBLE_CELLS[::-1]}) == RULES.successors(state, native)
    assert RULES.listed_action(state, native._replace(soft_rows=3)) == native


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (flat(0, 1), "cannot come to rest"),
        ({"cells": DOUBLE_CELLS}, "do not form the piece"),
        (flat(7, 0), "x is an int from 0 to 9"),
        (flat(0, 10**30), "x is an int from 0 to 9"),
        ({"cells": [[False, 0], [1, 0], [2, 0], [3, 0.0]]}, "x is an int from 0 to 9"),
        ({"cells": [[0, 0]] * 4}, "do not form the piece"),
        (flat(0, 0) | {"spin": "full"}, "spin can only be null"),
        (flat(0, 0) | {"spin": []}, "spin should be"),
        (flat(0, 0) | {"hard_rows": 20}, "shortest path gives 0 and 19"),
        (flat(0, 0) | {"spin": None, "soft_rows": 0, "hard_rows": 10**30}, "no keys give"),
        (flat(0, 0) | {"soft_rows": 6, "hard_rows": 14}, "no keys give"),
        (flat(0, 0) | {"soft_rows": -1}, "whole number"),
        (flat(0, 0) | {"score": 1}, "four .x, y. pairs"),
        ({"cells": "abcd"}, "four .x, y. pairs"),
        (None, "four .x, y. pairs"),
        ("left", "four .x, y. pairs"),
    ],
)
def test_a_wrong_placement_is_refused_with_its_reason(action, reason):
    with pytest.raises(IllegalAction, match=reason):
        step(guideline(piece="I"), action)


def test_a_piece_cannot_be_dropped_through_a_roof_or_put_in_a_sealed_cave():
    under_roof = guideline(["####......", ".........."], "I")
    assert RULES.legal_action(under_roof, flat(0, 0)).hard_rows == 0
    with pytest.raises(IllegalAction, match="no keys give"):
        step(under_roof, flat(0, 0) | {"soft_rows": 0, "hard_rows": 19})
    with pytest.raises(IllegalAction, match="cannot come to rest"):
        step(guideline([WELL, "....#####."], "I"), flat(0, 0))


def test_hold_takes_the_next_piece_then_swaps_and_rests_until_a_lock():
    held = step(guideline(active={"x": 0, "y": 5, "rotation": 1}), HOLD)
    assert (held.piece, held.hold, held.queue[:4], held.draws) == ("O", "T", "IJLS", 1)
    with pytest.raises(IllegalAction, match="must lock"):
        step(held, HOLD)
    locked = step(held, RULES.actions(held)[0])
    swapped = step(locked, HOLD)
    assert (swapped.piece, swapped.hold, swapped.active) == ("T", "I", (3, 18, 0))
    assert (swapped.queue, swapped.draws) == (locked.queue, locked.draws)


def pieces_dealt(seed, holds, **settings):
    state = opening(RULES, seed, **settings)
    dealt = state.piece + state.queue
    while len(dealt) < 70:
        actions = RULES.actions(state)
        after = advance(RULES, state, actions[-1 if holds else 0], seed)
        dealt += (after.piece + after.queue)[-1] * (after.draws - state.draws)
        state = after._replace(rows=(), board=0)
    return dealt


def test_pieces_come_in_bags_of_seven_whatever_is_played():
    dealt = pieces_dealt(4, holds=False)
    assert all(sorted(dealt[start : start + 7]) == list(PIECES) for start in range(0, 70, 7))
    assert dealt == pieces_dealt(4, holds=True) != pieces_dealt(5, holds=False)


def test_research_pieces_are_independent():
    assert max(Counter(pieces_dealt(4, holds=False, rules="research")).values()) > 10
    assert len(RULES.successors(research(piece="I"), flat(0, 0))) == 7


def test_a_game_is_lost_by_block_out_or_lock_out():
    assert (
        RULES.outcome(step(guideline(TOWER * 19, "O"), {"cells": [[4, 19], [4, 20], [5, 19], [5, 20]]}))
        == "loss"
    )
    shelf = guideline(["####......"] * 20, "I")
    assert RULES.outcome(step(shelf, flat(0, 20))) == "loss"
    assert RULES.outcome(step(guideline(["#........."] * 17, "I"), upright(0, 17))) is None
    blocked_by_hold = step(guideline(["...#......"] * 21, "O", hold="I"), HOLD)
    assert RULES.outcome(blocked_by_hold) == "loss"
    with pytest.raises(IllegalAction, match="the game is over"):
        step(blocked_by_hold, flat(6, 0))


@pytest.mark.parametrize(("goal", "outcome"), [(150, "win"), (151, None), (0, None)])
def test_the_goal_ends_the_game(goal, outcome):
    assert RULES.outcome(step(guideline(["######...."], "I", lines=149, goal=goal), flat(6, 0))) == outcome


def test_research_drops_go_straight_down():
    assert [len(RULES.actions(research(piece=piece))) for piece in PIECES] == [17, 34, 34, 9, 17, 34, 17]
    state = research(["#.........", ".........."], "I")
    assert RULES.action_to_json(RULES.actions(state)[0]) == flat(0, 2)
    for action, reason in [
        (flat(0, 0), "rest"),
        (HOLD, "no hold"),
        (flat(1, 0) | {"hard_rows": 3}, "no spins"),
    ]:
        with pytest.raises(IllegalAction, match=reason):
            step(state, action)


def test_a_research_game_ends_before_rows_clear():
    rows = [WELL] * 3 + [".........#"] * 7
    after = step(research(rows, "I"), upright(9, 7))
    assert (RULES.outcome(after), after.lines) == ("loss", 0)
    assert RULES.parse(RULES.position(after)) == after
    survivor = step(research(rows, "I", height=11), upright(9, 7))
    assert (RULES.outcome(survivor), survivor.lines, survivor.score) == (None, 3, 3)


def test_the_score_stops_where_a_position_can_still_hold_it():
    after = step(guideline(piece="I", score=MAX_SCORE - 1), flat(0, 0))
    assert RULES.parse(RULES.position(after)).score == MAX_SCORE


@pytest.mark.parametrize(
    ("level", "rows_a_frame"), [(1, 0.01667), (2, 0.02102), (10, 0.2598), (15, 2.36), (19, 20), (500, 20)]
)
def test_gravity(level, rows_a_frame):
    assert rows_per_second(level) / 60 == pytest.approx(rows_a_frame, rel=1e-3)


def test_effects_tell_a_renderer_what_a_lock_did():
    before = guideline(DOUBLE_SLOT, back_to_back=True, combo=1, lines=9)
    action = Placement(tuple(map(tuple, DOUBLE_CELLS)), "full", 0, 0)
    assert RULES.effects(before, action, step(before, action)) == {
        "piece": "T",
        "cleared": [1, 0],
        "points": 1850,
        "back_to_back": True,
        "combo": 1,
        "perfect": False,
        "level_up": True,
    }
