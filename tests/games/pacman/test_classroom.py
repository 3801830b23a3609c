from collections import Counter
from random import Random

import pytest

from games.errors import IllegalAction
from games.pacman.state import Ghost
from tests.support.pacman import RULES, classroom, play

CORRIDOR = ("%%%%%%%%%%", "%Po  .  G%", "%%%%%%%%%%")
CROSSING = ("%%%%%%%", "%P. %%%", "%%% %%%", "%% G %%", "%%% %%%", "%%%%%%%")


def test_a_round_is_pacman_and_then_each_ghost():
    state = play(classroom("%%%%%%%", "%P.. G%", "%%%%%%%"), "right")
    assert (state.pacman, state.ghosts, state.score) == ((1, 2), (Ghost((1, 4), "left"),), 9)
    assert state.maze[1] == "%P . G%"


def test_stopping_costs_a_point_and_keeps_the_heading():
    state = play(classroom("%%%%%", "%P .%", "%%%%%"), "right", "stop")
    assert (state.score, state.heading, state.idle_moves) == (-2, "right", 2)


def test_walls_and_finished_games_refuse_moves():
    state = classroom("%%%%", "%P.%", "%%%%")
    with pytest.raises(IllegalAction, match="'up' is not legal here"):
        play(state, "up")
    with pytest.raises(IllegalAction, match="the game is over"):
        play(state, "right", "stop")


def test_a_win_beats_a_death():
    state = play(classroom("%%%%%", "%P.G%", "%%%%%", ghosts=[{"at": [1, 2]}]), "right")
    assert (RULES.outcome(state), state.score) == ("win", 509)


def test_each_live_ghost_on_the_cell_costs_500():
    state = play(classroom("%%%%%%%", "%P .GG%", "%%%%%%%", ghosts=[{"at": [1, 2]}] * 2), "right")
    assert (RULES.outcome(state), state.score) == ("loss", -1001)


def test_a_capsule_acts_before_the_ghost_on_it_and_sends_that_home():
    before = classroom(*CORRIDOR, ghosts=[{"at": [1, 2]}])
    state = play(before, "right")
    assert (state.score, state.ghosts) == (199, (Ghost((1, 7), "left"),))
    assert RULES.effects(before, "right", state) == {"ate": "capsule", "ghosts": [200]}


def test_a_scared_ghost_moves_half_a_cell_and_whole_cells_stay_integers():
    state = play(classroom(*CORRIDOR), "right")
    assert state.ghosts == (Ghost((1, 7.5), "left", 39),)
    assert [type(part) for part in play(state, "stop").ghosts[0].at] == [int, int]


@pytest.mark.parametrize(
    ("heading", "lands"), [("up", (2, 3)), ("right", (3, 4)), ("down", (3, 3)), ("left", (3, 3))]
)
def test_a_fright_that_ends_between_cells_snaps_up_or_right(heading, lands):
    state = classroom(*CROSSING, ghosts=[{"at": [3, 3], "scared": 1}])
    assert Ghost(lands, heading) in [after.ghosts[0] for _, after in RULES.successors(state, "stop")]


def test_a_ghost_whose_fright_has_just_ended_kills():
    state = classroom(*CORRIDOR, pacman=[1, 4], ghosts=[{"at": [1, 3], "heading": "right", "scared": 1}])
    assert RULES.outcome(play(state, "stop")) == "loss"


@pytest.mark.parametrize(
    ("policy", "scared", "odds"),
    [
        ("random", 0, {"up": 0.25, "down": 0.25, "left": 0.25, "right": 0.25}),
        ("directional", 0, {"up": 0.45, "down": 0.05, "left": 0.45, "right": 0.05}),
        ("directional", 9, {"up": 0.05, "down": 0.45, "left": 0.05, "right": 0.45}),
    ],
)
def test_ghosts_choose_by_their_odds(policy, scared, odds):
    state = classroom(*CROSSING, ghost_policy=policy, ghosts=[{"at": [3, 3], "scared": scared}])
    listed = {after.ghosts[0].heading: share for share, after in RULES.successors(state, "stop")}
    assert listed == pytest.approx(odds)
    rng = Random(1)
    drawn = Counter(RULES.step(state, "stop", rng).ghosts[0].heading for _ in range(3000))
    assert {way: count / 3000 for way, count in drawn.items()} == pytest.approx(odds, abs=0.03)


def test_ghosts_are_ordered_by_label_then_column_then_row_upwards():
    state = classroom("%%%%%%", "%2 G %", "%G P.%", "%1   %", "%%%%%%")
    assert [ghost.at for ghost in state.ghosts] == [(3, 1), (2, 1), (1, 3), (1, 1)]
