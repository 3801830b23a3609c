"""The kernels against the rules."""

from statistics import fmean

import numpy as np
import pytest

from ai.tetris.champion import shipped_weights
from ai.tetris.features import dellacherie_features
from ai.tetris.kernels import marathon_features, survival
from ai.tetris.kernels.lifetime import expected_lines
from ai.tetris.kernels.moves import pose_of
from ai.tetris.kernels.perft import perft
from ai.tetris.kernels.stack import stack_of
from ai.tetris.kernels.survival_features import UNIT, Weights, rater_of
from ai.tetris.kernels.survival_game import play_game
from ai.tetris.planner import Planner
from games.match import Match, Mover, opening
from games.tetris.pieces import PIECES, cells_at
from games.tetris.placements import placements
from games.tetris.state import HOLD
from tests.support.tetris import (
    DOUBLE_CELLS,
    DOUBLE_SLOT,
    PERFT,
    RULES,
    cave_states,
    guideline,
    research_states,
    step,
)

POINTS_ONLY = marathon_features.weights_of(np.zeros(len(marathon_features.Weights._fields)))


@pytest.mark.parametrize("queue", PERFT)
def test_perft(queue):
    assert [perft(queue[:depth]) for depth in range(1, 6)] == PERFT[queue]


def test_perft_where_a_tower_reaches_the_spawn():
    assert perft("IIIIII") == 33_325_345


def test_placements_spins_and_scores_equal_the_rules():
    """With no weights and one ply, a placement's value is the points that the kernel gives it."""
    planner = Planner(POINTS_ONLY, depth=1, width=1)
    perfect = guideline(["#########."] * 4, "I", back_to_back=True, combo=2)
    scores = set()
    for state in [perfect, guideline(DOUBLE_SLOT, back_to_back=True), *cave_states(150, seed=3)]:
        planner.search(state)
        for held, played in enumerate([state, step(state, HOLD)]):
            values = {placement[:2]: value for placement, value in planner.first_moves(bool(held)).items()}
            legal = () if RULES.outcome(played) else placements(played)
            assert values.keys() == {placement[:2] for placement in legal}
            for placement in legal:
                after = step(played, placement)
                points = after.score - placement.soft_rows - 2 * placement.hard_rows
                value = values[placement[:2]]
                # The kernel also shuns blocking the held piece, which only a stack above the well can do.
                assert value == points or (value < 0 and len(after.rows) > after.height) or after.locked_out
                assert value < 0 or not RULES.outcome(after)
                scores.add(points)
    assert {0, 100, 200, 400, 800, 1800, 4500} <= scores


def test_a_deep_line_earns_in_the_rules_what_the_kernel_expects():
    planner = Planner(POINTS_ONLY, depth=5, width=32)
    for state in cave_states(30, seed=4):
        if len(state.rows) > 10:
            continue
        planner.search(state)
        expected = max(planner.first_moves(planner.begins_with_hold).values())
        for ply, (piece, placement) in enumerate(planner.line):
            if planner.begins_with_hold if ply == 0 else piece != state.piece:
                state = step(state, HOLD)
            whole = RULES.legal_action(state, placement)
            state = step(state, whole)._replace(lines=0)
            expected += whole.soft_rows + 2 * whole.hard_rows
        assert state.score == expected


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_t_slot_is_found_on_either_side(mirrored):
    rows = [row[::-1] if mirrored else row for row in DOUBLE_SLOT]
    column, level = marathon_features.find_t_slot(stack_of(guideline(rows).board))
    cells = cells_at("T", pose_of(marathon_features.POINTING_DOWN, column, level))
    assert sorted(cells) == sorted((9 - x if mirrored else x, y) for x, y in DOUBLE_CELLS)
    assert marathon_features.find_t_slot(stack_of(guideline(rows[1:]).board))[0] == marathon_features.NO_SLOT


def ratings(values, state):
    scratch = survival.new_scratch()
    rater, stack = rater_of(values, state.height), stack_of(state.board)
    survival.rate_drops(rater, stack, PIECES.index(state.piece), scratch, scratch.ratings)
    assert (stack == stack_of(state.board)).all()
    return scratch.ratings[: len(RULES.actions(state))]


def test_drops_equal_the_rules_and_their_features_the_plain_ones():
    shared = np.eye(len(Weights._fields))[:5]
    for state in research_states(60, seed=2):
        found = np.array([ratings(values, state) for values in shared]).T
        for index, action in enumerate(RULES.actions(state)):
            after = step(state, action)
            assert (found[index, 0] == survival.LOST) == bool(RULES.outcome(after))
            if not RULES.outcome(after):
                stack = stack_of(state.board)
                assert survival.play_drop(stack, PIECES.index(state.piece), index) == after.lines
                assert (stack == stack_of(after.board)).all()
                plain = np.array(dellacherie_features(state.board, action.cells, state.height)[:5])
                # The kernel leaves out the one transition that every column has, into the sky.
                assert (found[index] / UNIT == plain - [0, 0, 0, 10, 0]).all()


def test_a_game_in_the_kernel_replays_through_the_rules():
    game = play_game(rater_of(shipped_weights()["research"], 6), 2, seed=9, recorded=10_000)
    match = Match.begin(RULES, opening(RULES, 9, rules="research", height=6), 9)
    for index in game.record:
        match = match.play(RULES.actions(match.state)[index], Mover("champion"))
    assert (RULES.outcome(match.state), match.state.lines, match.state.moves) == ("loss", *game[:2])


def test_the_ensemble_agrees_with_whole_games():
    rater = rater_of(shipped_weights()["research"], 7)
    played = fmean(play_game(rater, 0, seed).lines for seed in range(500))
    assert expected_lines(rater, seed=1, pieces=200_000) == pytest.approx(played, rel=0.2)
