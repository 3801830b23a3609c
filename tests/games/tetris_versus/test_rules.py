import math

import pytest

from ai.player import play_match
from ai.spec import choose
from games.errors import InputError
from games.match import opening
from games.tetris_versus.garbage import attack_of
from games.tetris_versus.rules import PIECES_PER_ROUND
from tests.support.tetris import DOUBLE_CELLS, DOUBLE_SLOT, flat, upright
from tests.support.versus import AT_THE_TOP, ONE_BLOCK, RULES, TETRIS_READY, battle, side, step


def test_the_attack_table():
    assert [attack_of(rows, None, False, 0, False) for rows in range(5)] == [0, 0, 1, 2, 4]
    assert [attack_of(rows, "full", False, 0, False) for rows in range(4)] == [0, 2, 4, 6]
    assert [attack_of(rows, "mini", False, 0, False) for rows in range(3)] == [0, 0, 1]
    assert [attack_of(*clear, True, 0, False) for clear in [(4, None), (1, "mini"), (3, None)]] == [5, 1, 2]
    combos = [attack_of(1, None, False, before, False) for before in range(13)]
    assert combos == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5]
    assert attack_of(1, None, False, 0, perfect=True) == 10


def test_a_clear_waits_under_the_other_well_and_passes_the_turn():
    before = battle(side(), side(DOUBLE_SLOT, "T", back_to_back=True), turn=1)
    after = step(before, {"cells": DOUBLE_CELLS, "spin": "full"})
    assert (after.turn, after.own.incoming, after.own.well, after.rival.attack) == (
        0,
        (5,),
        before.rival.well,
        5,
    )


def test_a_hold_keeps_the_turn_and_lets_no_garbage_rise():
    after = step(battle(side(incoming=[2])), "hold")
    assert (after.turn, after.own.incoming, after.own.well.rows) == (0, (2,), ())


@pytest.mark.parametrize(("incoming", "left", "sent"), [([1, 2], (), (1,)), ([3, 2, 1], (1, 1), ())])
def test_attack_cancels_the_oldest_garbage_first_and_none_rises_after_a_clear(incoming, left, sent):
    own, rival = step(battle(side(ONE_BLOCK + TETRIS_READY, incoming=incoming)), upright(9, 0)).sides
    assert (own.incoming, rival.incoming, len(own.well.rows)) == (left, sent, 1)


def test_all_that_waits_rises_after_a_lock_that_clears_nothing():
    before, pairs = battle(side(incoming=[2, 3])), set()
    for seed in range(60):
        own = step(before, flat(0, 0), seed).sides[0]
        piece, *garbage = own.well.rows
        holes = [row.index(".") for row in garbage]
        assert (piece, own.incoming, "".join(garbage).count(".")) == ("IIII......", (), 5)
        assert holes == [holes[0]] * 2 + [holes[2]] * 3
        pairs.add((holes[0], holes[2]))
    assert len(pairs) > 35


def test_garbage_can_lose_the_battle_and_the_last_position_reads_back():
    after = step(battle(side(AT_THE_TOP, incoming=[40, 40])), flat(0, 19))
    assert (RULES.outcome(after), RULES.winner(after)) == ("loss", "P2")
    assert RULES.parse(RULES.position(after)) == after


def test_a_lost_round_empties_both_wells_and_deals_them_one_bag():
    before = battle(side(AT_THE_TOP, incoming=[4]), side(ONE_BLOCK, incoming=[1], hold="T"), rounds=2)
    after = step(before, flat(0, 19))
    first, second = after.sides
    assert (RULES.outcome(after), first.wins, second.wins, second.incoming) == (None, 0, 1, ())
    assert first.well._replace(moves=0) == second.well
    assert sorted(second.well.piece + second.well.queue + second.well.bag) == list("IJLOSTZ")
    successors = RULES.successors(before, flat(0, 19))
    assert math.isclose(sum(odds for odds, _ in successors), 1)
    assert after in [state for _, state in successors]


def test_a_battle_that_goes_on_and_on_is_decided_by_its_rounds():
    long = [side() | {"pieces": 2 * PIECES_PER_ROUND} for _ in range(2)]
    assert RULES.outcome(battle(*long, rounds=3)) is None
    assert RULES.outcome(battle(*long, rounds=2)) == "draw"
    assert RULES.outcome(battle(long[0] | {"wins": 1}, long[1], rounds=2)) == "win"


def test_outside_real_time_both_sides_place_at_one_rate_whatever_their_own():
    agents = [choose(RULES.name, f"dellacherie:pps={pps}").create() for pps in (1, 9)]
    for state, _ in play_match(RULES, *agents, seed=1, max_moves=30).history():
        assert state.sides[0].pieces - state.sides[1].pieces in (0, 1)


def test_the_side_that_is_ahead_does_not_show_the_other_its_pieces():
    state, dealt = opening(RULES, 1), ["", ""]
    for seat in [0] * 8 + [1] * 8:
        state = RULES.with_mover(state, seat)
        state = step(state, min(RULES.actions(state)[:-1], key=lambda each: max(y for _, y in each.cells)))
        dealt[seat] += state.sides[seat].well.queue[-1]
    assert dealt[0] != dealt[1]


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        (side(["#" * 10]), r"position.sides\[0\].well.rows\[0\]: a full row"),
        (side(rules="research"), r"well.rules: should be 'guideline'"),
        (side(incoming=[0]), r"position.sides\[0\].incoming\[0\]"),
    ],
)
def test_a_wrong_position_is_refused_by_name(first, cause):
    with pytest.raises(InputError, match=cause):
        battle(first)
