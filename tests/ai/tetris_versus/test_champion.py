from random import Random

import numpy as np
import pytest

from ai.player import Player, play_match
from ai.tetris.fitness import ragged_rows
from ai.tetris.kernels.stack import SPAN, stack_of
from ai.tetris_versus import AGENTS
from ai.tetris_versus.champion import Champion
from ai.tetris_versus.kernels.beam import SENT
from ai.tetris_versus.kernels.features import CHAIN, COMBO, RISEN, SIZE, WAITING
from ai.tetris_versus.planner import Planner
from ai.tetris_versus.practice import GUESS, Practice
from ai.tetris_versus.search_input import entries_of, whole_weights
from ai.training.run import Run, plan, plan_resumption
from games.tetris.state import HOLD
from tests.support.versus import AT_THE_TOP, ONE_BLOCK, RULES, TETRIS_READY, battle, side, step


def decide(state, **parameters):
    return Player(RULES, Champion(**parameters), 0).move(state, explain=True)


def alone(state, pieces):
    """The states after each of the champion's moves, while the rival stands still."""
    player = Player(RULES, Champion(width=12), 0)
    while state.own.pieces < pieces:
        yield (state := step(state, player.move(state).action)._replace(turn=0))


def test_the_search_counts_attack_and_garbage_as_the_rules_do():
    rng, planner, seen = Random(0), Planner(whole_weights(GUESS), 6, 4), set()
    for state in alone(battle(side(ragged_rows(np.random.default_rng(0), 6))), 80):
        own = state.own._replace(incoming=(rng.randint(1, 3),) * rng.randrange(3))
        state = state.with_sides(own, state.rival._replace(incoming=()))
        planner.search(own, state.rival)
        state = step(state, HOLD) if planner.begins_with_hold else state
        after, node = step(state, placement := planner.line[0][1]), planner.nodes[1]
        effects, own = RULES.effects(state, placement, after), after.sides[0]
        assert (node[SENT], node[RISEN], node[WAITING]) == (
            effects["sent"],
            effects["risen"],
            sum(own.incoming),
        )
        assert (node[CHAIN], node[COMBO]) == (own.well.back_to_back, own.well.combo)
        assert node[RISEN] or (node[:SPAN] == stack_of(own.well.board)).all()
        assert 0 <= min(entries := entries_of(node, 4)) <= max(entries) < SIZE
        seen |= {field for field in (SENT, RISEN, WAITING, CHAIN, COMBO) if node[field]}
    assert len(seen) == 5


def test_it_cancels_an_attack_that_would_top_it_out():
    decision = decide(battle(side(TETRIS_READY + ["#.########"] * 10, incoming=[8])))
    assert "cancels 4 rows" in decision.insight.why


def test_an_attack_is_worth_more_when_the_rival_is_high():
    low, high = (battle(side([*TETRIS_READY, "#.########"]), side(rows)) for rows in (ONE_BLOCK, AT_THE_TOP))
    assert decide(high).insight.candidates[0].value > decide(low).insight.candidates[0].value + 2
    assert "sends 4 rows" in decide(high).insight.why


def test_it_digs_through_garbage_and_attacks_back_to_back():
    garbage = [row for hole in (1, 7, 3, 9) for row in ["#" * hole + "." + "#" * (9 - hole)] * 3]
    states = list(alone(battle(side(garbage)), 100))
    assert sum("#" in row for row in states[-1].own.well.rows) <= 3
    assert states[-1].own.attack > 60
    assert sum(state.own.well.back_to_back for state in states) > len(states) / 2


def test_it_moves_when_every_move_loses():
    decision = decide(battle(side(AT_THE_TOP, piece="O", hold="O", incoming=[20])))
    assert "Every move tops out" in decision.insight.why


def test_it_thinks_again_if_garbage_comes_between_its_hold_and_its_placement():
    player = Player(RULES, Champion(), 0)
    state = battle(side(TETRIS_READY + ["#.########"] * 10, piece="S", hold="I"), side(AT_THE_TOP))
    assert player.move(state).action == HOLD
    held = step(state, HOLD)
    attacked = held.with_sides(held.own._replace(incoming=(3,)), held.rival)
    assert "cancels 3 rows and sends 1 row." in player.move(attacked, explain=True).insight.why


def test_each_level_is_quicker_and_searches_more_than_the_last():
    levels = [AGENTS[name]() for name in ("beginner", "easy", "medium", "hard", "unbeatable")]
    for name in ("pps", "depth", "width"):
        values = [getattr(level, name) for level in levels]
        assert values == sorted(set(values))


@pytest.mark.parametrize("seed", range(2))
def test_it_beats_a_player_that_only_digs(seed):
    assert (
        RULES.outcome(play_match(RULES, Champion(width=12), AGENTS["dellacherie"](), seed=seed).state)
        == "win"
    )


def test_a_run_learns_what_searches_find_and_carries_on_from_its_checkpoint(tmp_path):
    first = Run(plan("tetris-versus", "champion:width=4,batch=600", {}, seed=1))
    first.trainer.advance(600)
    practice = Practice(GUESS, 4, Random(2))
    unseen = [practice.step() for _ in range(300)]
    guessed, learnt = (
        np.median([abs(values[sample.entries].sum() - sample.target) for sample in unseen])
        for values in (GUESS, first.trainer.weights()["tables"])
    )
    assert learnt < 0.8 * guessed

    first.save_checkpoint(path := tmp_path / "mine.npz")
    second = Run(*plan_resumption("tetris-versus", "champion", {}, None, path))
    np.testing.assert_equal(second.trainer.checkpoint(), first.trainer.checkpoint())
    second.save(path)
    assert decide(battle(), weights=str(path)).insight.candidates != decide(battle()).insight.candidates
