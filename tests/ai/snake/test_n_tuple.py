"""The n-tuple learner: its play, its insight, its updates and its files."""

import math
from pathlib import Path

import numpy as np
import pytest

from ai.player import Player
from ai.snake.kernels.board import load_state, new_board
from ai.snake.kernels.n_tuple import new_network, take_in
from ai.snake.kernels.patterns import SLOTS
from ai.snake.kernels.practice import PATIENCE_LAPS, new_practice
from ai.snake.kernels.temporal_difference import APPLE_SHARE, BATCH_MOVES, Rates, new_batch, play_game
from ai.snake.n_tuple import IMPATIENCE, MOVES_PER_BOARD, NTuple, shipped_weights
from ai.snake.sensors import BASIC
from ai.training.run import Run, checkpoint_path, plan, plan_resumption
from ai.training.weights import Header, save_weights
from games.chance import Chance
from games.errors import InputError
from tests.support.snake import RULES, drawn, played_out, snake, tangled

SAMPLE = Path(__file__).parents[2] / "samples" / "weights" / "snake-n-tuple-v2.npz"
BOARD = {"width": 6, "height": 6}
HOOK = drawn("......", ".cba..", ".d..*.", ".efg..", "......")


def insight(state, **parameters):
    return Player(RULES, NTuple(**parameters), 0).move(state, explain=True).insight


def values(state, **parameters):
    return {candidate.action: candidate.value for candidate in insight(state, **parameters).candidates}


def log_odds(value):
    return math.log(value / (1 - value))


def trained(steps, slices=1, seed=1, spec="n-tuple"):
    run = Run(plan("snake", spec, BOARD, seed))
    for _ in range(slices):
        run.steps += run.trainer.advance(steps // slices).steps
    return run


def learnt(run):
    return run.trainer.checkpoint()["learning"]


def kernel_parts(weights, impatience=0, **settings):
    network = new_network(weights, settings["width"], settings["height"], impatience)
    return new_practice(BASIC, settings), network, new_batch(np.zeros(SLOTS, np.float32))


@pytest.mark.parametrize(("width", "height"), [(10, 10), (8, 6)])
def test_the_shipped_weights_fill_the_board(width, height):
    ends = [played_out(NTuple(), seed, width=width, height=height) for seed in range(10)]
    assert sum(RULES.outcome(end) == "win" for end in ends) >= 9


@pytest.mark.parametrize(("width", "height", "start_length"), [(8, 7, 1), (5, 5, 2), (4, 9, 4)])
def test_it_plays_the_same_games_in_the_kernel_as_through_the_rules(width, height, start_length):
    settings = {"width": width, "height": height, "start_length": start_length}
    practice, network, batch = kernel_parts(shipped_weights(), IMPATIENCE, **settings)
    for game in range(3):
        rng, player = Chance(9, game), Player(RULES, NTuple(), 0)
        state = RULES.start(rng, **settings)
        while RULES.actions(state) and state.idle_moves < PATIENCE_LAPS * state.area:
            state = RULES.step(state, player.move(state).action, rng)
        assert play_game(practice, network, batch, Rates(0.0, 1.0, 0.0, 9), 10**6) == state.moves


def test_a_turned_board_has_the_same_values():
    state = tangled(10, 8, 30, 0)
    body, apple = ([[col, 7 - row] for row, col in cells] for cells in (state.body, [state.apple]))
    turned = values(snake(body, apple[0], width=8, height=10))
    clockwise = {"up": "right", "right": "down", "down": "left", "left": "up"}
    assert {clockwise[way]: value for way, value in values(state).items()} == pytest.approx(turned)


@pytest.mark.parametrize(("idle_moves", "overdue"), [(18, 0), (27, 0.5), (10**9, 4)])
def test_impatience_favours_only_the_ways_to_an_overdue_apple(idle_moves, overdue):
    """The hook is 7 long on a board of 6 by 5, so an apple is overdue after 18 moves."""
    state = HOOK._replace(idle_moves=idle_moves)
    plain, impatient = values(state, impatience=0), values(state, impatience=0.5)
    gains = {way: log_odds(impatient[way]) - log_odds(plain[way]) for way in plain}
    assert gains == pytest.approx({"up": 0, "right": overdue / 2, "down": overdue / 2})


def test_it_does_not_circle_on_the_tall_board():
    player, rng = Player(RULES, NTuple(), 0), Chance(1)
    state = RULES.start(rng, width=30, height=60, start_length=3)
    for _ in range(3000):
        state = RULES.step(state, player.move(state).action, rng)
        assert state.idle_moves < 400


@pytest.mark.parametrize("idle_moves", [0, 50])
def test_the_parts_shown_add_up_to_the_best_value(idle_moves):
    shown = insight(HOOK._replace(idle_moves=idle_moves))
    best = max(shown.candidates, key=lambda candidate: candidate.value)
    assert shown.plan == [best.action]
    assert sum(shown.features.values()) == pytest.approx(log_odds(best.value))


def test_the_part_shown_for_the_body_is_the_sum_of_its_patterns():
    weights, settings = shipped_weights(), {"width": 6, "height": 6, "start_length": 3}
    practice, network, batch = kernel_parts(weights, **settings)
    play_game(practice, network, batch, Rates(0.0, 1.0, 0.0, 9), 1)
    shown = insight(RULES.start(Chance(9, 0), **settings))
    assert shown.features["patterns of the body"] == pytest.approx(weights[network.slots].sum(), abs=1e-5)


def test_a_win_is_worth_one_and_a_crash_nothing():
    last_apple = drawn("abcd", "*gfe", "ohij", "nmlk")
    assert values(last_apple) == {"up": 0, "down": 1, "left": 0}
    assert insight(last_apple).why == "Going down fills the board."
    assert insight(drawn("ab..", "dc..", "e...", "...*")).why == "Every move is fatal."


def test_a_pattern_and_its_mirror_image_have_their_own_weights():
    def slot_at_the_bend(state):
        board, network = new_board(5, 5), new_network(shipped_weights(), 5, 5)
        load_state(board, state)
        take_in(network, board)
        return network.slots[12]

    left_turn = slot_at_the_bend(drawn("*....", "..a..", "dcb..", ".....", "....."))
    assert left_turn == slot_at_the_bend(drawn("*....", ".....", ".ab..", "..c..", "..d.."))
    assert left_turn != slot_at_the_bend(drawn("*....", "..a..", "..bcd", ".....", "....."))


def test_a_batch_follows_the_gradient_of_its_lambda_returns():
    """The batch notes only what changes. Here each move's weights are counted in full."""
    settings, rates = {"width": 6, "height": 6, "start_length": 3}, Rates(0.1, 0.9, 0.5, 9)
    weights = shipped_weights().copy()
    practice, network, batch = kernel_parts(weights, **settings)
    rng, counts, worth, rewards = Chance(9, 0), [], [], []
    state = RULES.start(rng, **settings)
    for _ in range(BATCH_MOVES):
        play_game(practice, network, batch, rates, 1)
        way = network.log_odds.argmax()
        times = [1] * len(network.slots) + [1, network.distances[way]] + [1] * (network.tuples.shape[1] - 2)
        counts.append(([*network.slots, *network.tuples[way]], times))
        action, value = max(values(state, impatience=0).items(), key=lambda pair: pair[1])
        score, state = state.score, RULES.step(state, action, rng)
        worth.append(value)
        rewards.append(APPLE_SHARE * (state.score - score))
    assert any(rewards)

    gradient, later = np.zeros(SLOTS), worth[-1]
    for move in reversed(range(BATCH_MOVES - 1)):
        target = rewards[move] + (1 - rewards[move]) * 0.9 * later
        slots, times = counts[move]
        np.add.at(gradient, slots, (target - worth[move]) * np.array(times))
        later = (target + worth[move]) / 2
    gradient[0] = 0
    step = 0.1 * gradient / np.sqrt(gradient**2 + 0.1)
    np.testing.assert_allclose(weights - shipped_weights(), step, atol=1e-5)


def test_a_short_run_learns_to_fill_a_small_board(tmp_path):
    def wins(steps):
        trained(steps, spec="n-tuple:other_boards=0").save(path := tmp_path / "run.npz")
        agent = NTuple(weights=str(path), impatience=0)
        return sum(RULES.outcome(played_out(agent, seed, **BOARD)) == "win" for seed in range(10))

    assert wins(1) == 0
    assert wins(500_000) >= 7


def test_the_result_depends_on_the_seed_and_not_on_the_pace():
    steps = 4 * MOVES_PER_BOARD
    at_once = learnt(trained(steps))
    assert np.array_equal(at_once, learnt(trained(steps, slices=800)))
    assert not np.array_equal(at_once, learnt(trained(steps, seed=2)))


@pytest.mark.parametrize(("share", "is_silent"), [(0, False), (0.5, True)])
def test_games_on_other_boards_stay_off_the_curve(share, is_silent):
    run = trained(MOVES_PER_BOARD + 1000, spec=f"n-tuple:other_boards={share}")
    assert (run.trainer.advance(MOVES_PER_BOARD // 2).score is None) == is_silent


@pytest.mark.parametrize("from_checkpoint", [True, False])
def test_resuming_keeps_what_was_learnt(from_checkpoint, tmp_path):
    run, path = trained(60_000), tmp_path / "run.npz"
    run.save(path)
    if from_checkpoint:
        run.save_checkpoint(path)
    resumed = Run(*plan_resumption("snake", "n-tuple", {}, None, path))
    assert np.array_equal(resumed.trainer.weights()["weights"], run.trainer.weights()["weights"])
    assert np.array_equal(learnt(resumed), learnt(run)) == from_checkpoint
    assert resumed.trainer.advance(5000).score > 10


def test_a_stored_file_keeps_its_values():
    assert values(HOOK, weights=str(SAMPLE)) == pytest.approx(
        {"up": 0.251927, "right": 0.222492, "down": 0.212228}, abs=1e-5
    )


def test_weights_of_the_wrong_size_never_reach_a_kernel(tmp_path):
    path = tmp_path / "odd.npz"
    save_weights(path, Header(game="snake", agent="n-tuple"), {"weights": np.zeros(9, np.float16)})
    with pytest.raises(InputError, match=r"odd\.npz is damaged: 'weights' is float16 \(9,\)"):
        insight(HOOK, weights=str(path))


@pytest.mark.parametrize(("row", "slot", "value"), [(0, 5, 1e9), (1, 5, -1), (0, 0, 1)])
def test_a_checkpoint_that_would_spoil_the_weights_is_refused(row, slot, value, tmp_path):
    run, path = trained(1), tmp_path / "run.npz"
    learning = learnt(run)
    learning[row, slot] = value
    save_weights(checkpoint_path(path), run.header, {"learning": learning}, compress=False)
    with pytest.raises(InputError, match="training cannot have made"):
        Run(*plan_resumption("snake", "n-tuple", {}, None, path))
