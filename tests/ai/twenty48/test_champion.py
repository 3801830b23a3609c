import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.player import Player, play_match
from ai.registry import showcase_of
from ai.twenty48.champion import Champion
from ai.twenty48.downgrading import LARGEST_KNOWN_RANK, downgraded
from games.replay import read_replay
from games.twenty48 import largest_tile
from tests.support.twenty48 import RULES, live_states, state_of, states

TIGHT = state_of("2 . 4 .", "8 16 32 2", "512 256 128 64", "8192 4096 2048 1024", score=15_000)


def insight_on(state, **parameters):
    return Player(RULES, Champion(**parameters), seed=0).move(state, explain=True).insight


def values_on(state, **parameters):
    return {candidate.action: candidate.value for candidate in insight_on(state, **parameters).candidates}


@given(states(), st.booleans())
def test_downgrading_keeps_the_tiles_order_and_every_legal_move(state, knows_finale):
    tiles, ranks = sum(state.board, ()), downgraded(state.board, knows_finale=knows_finale).ranks
    assert max(ranks) <= LARGEST_KNOWN_RANK
    assert [bool(rank) for rank in ranks] == [bool(tile) for tile in tiles]
    assert [rank for _, rank in sorted(zip(tiles, ranks, strict=True))] == sorted(ranks)
    assert len(set(zip(tiles, ranks, strict=True))) == len(set(tiles))


@pytest.mark.parametrize(
    ("rows", "ranks"),
    [
        (["16384 4096 2048 2"], [14, 12, 11, 1]),
        (["16384 8192 2048 2"], [13, 12, 11, 1]),
        (["65536 4096 2048 2"], [14, 12, 11, 1]),
        (["16384 8192 4096 2048", "128 256 512 1024", "64 8 . ."], [14, 13, 12, 11]),
    ],
)
def test_a_late_board_is_downgraded_until_its_last_merges_are_in_sight(rows, ranks):
    assert downgraded(state_of(*rows).board, knows_finale=False).ranks[:4] == ranks


@pytest.mark.parametrize(
    ("rows", "ranks", "is_finale"),
    [
        (["16384 8192 4096 2"], [14, 13, 12, 1], True),
        (["2 . 4096 16384", ". . . 8192"], [1, 0, 12, 14], True),
        (["32768 16384 8192 2"], [14, 13, 12, 1], True),
        (["16384 8192 2048 2"], [13, 12, 11, 1], False),
        (["8192 16384 4096 2"], [12, 13, 11, 1], False),
        (["16384 4096 8192 2"], [13, 11, 12, 1], False),
    ],
)
def test_downgrading_stops_at_a_board_that_the_finale_s_network_knows(rows, ranks, is_finale):
    view = downgraded(state_of(*rows).board, knows_finale=True)
    assert (view.ranks[:4], view.is_finale) == (ranks, is_finale)


@pytest.mark.parametrize(
    "state",
    [
        state_of("65536 32768 16384 8192", "512 1024 2048 4096", "256 128 64 32", "2 4 8 8"),
        state_of("32768 32768 16384 8192", "512 1024 2048 4096", "256 128 64 32", "2 4 8 16"),
        state_of("131072 131072 65536 32768", "2048 4096 8192 16384", "1024 512 256 128", "16 16 32 64"),
    ],
)
def test_it_finds_the_last_merge_on_a_board_of_giants(state):
    values = values_on(state)
    assert list(values) == ["left", "right"]
    assert min(values.values()) > 0


@given(live_states())
def test_on_any_board_it_values_every_move_and_plays_the_best(state):
    decision = Player(RULES, Champion(), seed=0).move(state, explain=True)
    values = {candidate.action: candidate.value for candidate in decision.insight.candidates}
    assert list(values) == RULES.actions(state)
    assert values[decision.action] == max(values.values())
    assert decision.insight.plan[0] == decision.action


@settings(max_examples=25)
@given(live_states(largest_rank=10))
def test_looking_two_moves_ahead_averages_the_network_over_the_rules_successors(state):
    for candidate in insight_on(state, depth=2).candidates:
        successors = RULES.successors(state, candidate.action)
        expected = sum(
            odds * (after.score if RULES.outcome(after) else max(values_on(after, depth=1).values()))
            for odds, after in successors
        )
        assert candidate.value == pytest.approx(expected, rel=1e-5)
        assert candidate.risk == pytest.approx(
            sum(odds for odds, after in successors if RULES.outcome(after))
        )


def test_it_sees_a_loss_coming_and_says_so():
    state = state_of("512 256 128 64", "8 512 32 128", "16 32 16 8", ". 8 64 32")
    insight = insight_on(state, depth=2)
    risks = {candidate.action: candidate.risk for candidate in insight.candidates}
    assert risks == {"down": 0, "left": 1}
    assert insight.why == "Plays safe: going left would lose at once 100% of the time."


def test_depth_caps_the_search_and_effort_deepens_it():
    lazy, keen = (insight_on(TIGHT, effort=effort).work for effort in (0.01, 1000))
    assert lazy["depth"] < keen["depth"]
    assert insight_on(TIGHT, effort=1000, depth=3).work["depth"] == 3


def test_what_it_remembers_from_earlier_moves_changes_no_move():
    match = play_match(RULES, Champion(), seed=3, max_moves=300)
    for state, action in list(match.history())[200:-1]:
        assert Player(RULES, Champion(), seed=0).move(state).action == action


def test_the_shipped_network_alone_gets_far():
    scores = [play_match(RULES, Champion(depth=1), seed=seed).state.score for seed in range(3)]
    assert sum(scores) / len(scores) > 100_000


def test_the_best_game_replays_and_reaches_32768():
    match = read_replay(showcase_of("2048").read_bytes())
    assert largest_tile(match.state.board) >= 32768
    assert RULES.outcome(match.state) == "loss"
