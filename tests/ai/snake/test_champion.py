from collections import Counter
from itertools import product
from random import Random

import pytest

from ai.player import Player
from ai.snake.champion import Champion
from ai.snake.roads import roads_of, twins_of
from games.match import advance, opening
from tests.support.snake import RULES, drawn, played_out, snake, tangled

SHAPES = list(product(range(4, 8), repeat=2))


def explained(state, seed=0):
    return Player(RULES, Champion(), seed).move(state, explain=True)


def values(decision):
    return {candidate.action: candidate.value for candidate in decision.insight.candidates}


def watched_game(state, seed):
    player = Player(RULES, Champion(), seed)
    while RULES.actions(state):
        decision = player.move(state, explain=True)
        yield state, decision
        state = advance(RULES, state, decision.action, seed)


@pytest.mark.parametrize(("width", "height"), [*SHAPES, (30, 60), (59, 59)])
def test_every_junction_of_the_roads_has_as_many_ways_out_as_in(width, height):
    """This is what makes the roads safe. Twins count as one cell."""
    kept, spare = twins_of(width, height) or (None, None)
    exits = {cell: set() for cell in product(range(height), range(width))}
    for origin, target in roads_of(width, height):
        assert abs(origin[0] - target[0]) + abs(origin[1] - target[1]) == 1
        exits[origin].add(kept if target == spare else target)
    if spare:
        assert exits.pop(spare) == exits[kept]
    junctions = Counter(frozenset(targets) for targets in exits.values())
    assert all(ways_in == len(junction) for junction, ways_in in junctions.items())
    assert sorted(cell for junction in junctions for cell in junction) == sorted(exits)


@pytest.mark.parametrize(("width", "height"), SHAPES)
def test_it_fills_every_shape_of_board(width, height):
    for seed in range(4):
        final = played_out(Champion(), seed, width=width, height=height, start_length=seed + 1)
        assert RULES.outcome(final) == "win"


def test_it_fills_ten_by_ten_in_under_985_moves():
    games = [played_out(Champion(), seed, width=10, height=10, start_length=1) for seed in range(12)]
    assert all(RULES.outcome(final) == "win" for final in games)
    assert sum(final.moves for final in games) / len(games) < 985


@pytest.mark.parametrize(("width", "height"), [(8, 8), (7, 8), (7, 7)])
def test_it_wins_after_taking_over_a_tangled_snake(width, height):
    for seed in range(6):
        start = tangled(width, height, width * height // 2, seed)
        assert RULES.outcome(played_out(Champion(), seed, start)) == "win"


@pytest.mark.parametrize("side", [5, 6])
def test_a_fresh_champion_for_every_move_wins_too(side):
    state = opening(RULES, 3, width=side, height=side)
    while RULES.actions(state) and state.idle_moves < RULES.idle_limit(state):
        state = advance(RULES, state, Player(RULES, Champion(), 0).move(state).action, 3)
    assert RULES.outcome(state) == "win"


def test_watching_does_not_change_its_game():
    start = tangled(6, 6, 15, 4)
    player = Player(RULES, Champion(), 4)
    assert all(player.move(state).action == decision.action for state, decision in watched_game(start, 4))


def test_from_the_normal_start_it_is_always_safe_and_plays_its_plan():
    planned, showed_cut_off = [], False
    for state, decision in watched_game(opening(RULES, 2, width=8, height=8), 2):
        insight = decision.insight
        assert insight.why.startswith("Safe")
        assert not planned or insight.plan[0] == planned[0]
        planned = insight.plan[1:]
        worth = values(decision)
        assert worth[decision.action] == max(worth.values()) or "keeps to its route" in insight.why
        for shape in insight.shapes:
            if shape["kind"] == "heat":
                showed_cut_off = True
                assert state.body[0] not in [cell[:2] for cell in shape["cells"]]
    assert showed_cut_off


def test_after_a_takeover_it_is_recovering_and_then_safe_for_good():
    words = [decision.insight.why.split(":")[0] for _, decision in watched_game(tangled(8, 8, 30, 1), 1)]
    assert (words[0], words[-1]) == ("Recovering", "Safe")
    assert words == sorted(words)


def test_a_hint_for_a_short_snake_goes_straight_to_the_apple():
    state = snake([[5, 5], [5, 4], [5, 3]], [2, 5], 10, 10)
    assert explained(state).insight.plan == ["up"] * 3


def test_review_ranks_a_trap_between_a_safe_move_and_a_crash():
    decision = explained(drawn(".a....", ".b....", "dc....", "e.....", "fghi..", ".....*"))
    worth = values(decision)
    assert decision.action == "right"
    assert worth["right"] > worth["left"] > worth["up"]


def test_it_fills_a_pocket_until_the_tail_opens_it():
    start = drawn("...a.*", "...b..", "...c..", "gfed..", "hijklm", "......")
    pocket = RULES.step(start, "left", Random(0))
    assert RULES.outcome(played_out(Champion(), start=pocket)) == "win"


def test_it_says_so_when_it_is_lost():
    assert "probably lost" in explained(drawn(".abc..", "gfed..", "hijk..", ".....*")).insight.why
    assert "every move is fatal" in explained(drawn("abc...", "fed...", "ghi...", ".....*")).insight.why


def test_rather_than_circle_for_ever_it_risks_an_apple_that_is_never_safe():
    state = drawn("*abc", "gfed", "hijk", "..ml")
    assert "risks" in explained(state._replace(idle_moves=3 * state.area + 1)).insight.why
