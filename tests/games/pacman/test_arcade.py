import pytest

from games.pacman.arcade import Round
from games.pacman.levels import level_of
from games.pacman.maze import PELLET, find
from games.pacman.view import view_of
from tests.support.pacman import RULES, arcade, edited, play, start

FIRST = start(rules="arcade")
CHASE = level_of(1).switches[0]
RING = ("%%%%%%%%%%%", "%Po.......%", "%.%%%%%%%.%", "%....GGGG.%", "%%%%%%%%%%%")
PEN = (
    "%%%%%%%%%%%%",
    "%P.........%",
    "%%%%%%%%%%.%",
    "%%%%%%%%%%1%",
    "%%%%%%%%%%-%",
    "%%%%%%%%342%",
    "%%%%%%%%%%%%",
)


def with_ghosts(state, *ghosts, **fields):
    return edited(state, ghosts=list(ghosts), **fields)


def test_the_full_size_maze_has_240_pellets_4_capsules_and_a_house():
    assert (FIRST.pellets.bit_count(), FIRST.capsules.bit_count()) == (240, 4)
    assert (FIRST.lives, FIRST.levels) == (3, 21)
    assert [ghost.at in FIRST.board.floor for ghost in FIRST.ghosts] == [True, False, False, False]


def test_pacman_cannot_use_the_door():
    assert RULES.actions(edited(FIRST, pacman=[10, 14], ghosts=[])) == ("left", "right", "stop")


def test_a_tunnel_leads_to_the_far_side():
    assert play(edited(FIRST, pacman=[10, 0]), "left").pacman == (10, 28)


@pytest.mark.parametrize(
    ("level", "ghost", "cells"),
    [(1, {}, 94), (2, {}, 97), (5, {}, 100), (1, {"scared": 200}, 62), (5, {"scared": 200}, 60)],
)
def test_cells_that_a_ghost_covers_in_100_rounds(level, ghost, cells):
    state, covered = with_ghosts(FIRST, {"at": [1, 1], **ghost}, level=level), 0
    for _ in range(100):
        moved = play(state, "stop").ghosts[0]
        covered += moved.at != (1, 1)
        state = state._replace(ghosts=(moved._replace(at=(1, 1)),))
    assert covered == cells


def test_a_tunnel_halves_a_ghosts_speed():
    state = with_ghosts(FIRST, {"at": [10, 2], "heading": "left", "progress": 0})
    assert play(state, *["stop"] * 6).ghosts[0].at == (10, 28)


@pytest.mark.parametrize(
    ("heading", "orange", "targets"),
    [
        ("right", [1, 1], [(22, 14), (22, 18), (34, 18), (22, 14)]),
        ("up", [22, 8], [(22, 14), (18, 10), (30, 10), (29, 0)]),
    ],
)
def test_chase_targets(heading, orange, targets):
    ghosts = [{"at": [10, 14]}, {"at": [1, 1]}, {"at": [1, 1]}, {"at": orange}]
    state = with_ghosts(FIRST, *ghosts, heading=heading, clock=CHASE)
    assert [ghost["target"] for ghost in view_of(state)["ghosts"]] == targets


def test_scatter_targets_are_the_corners():
    assert [Round(FIRST).target_of(index) for index in range(4)] == [(0, 28), (0, 0), (29, 28), (29, 0)]


def test_a_tie_goes_left_before_right():
    state = with_ghosts(FIRST, {"at": [10, 14]}, clock=CHASE)
    assert play(state, "stop").ghosts[0].heading == "left"


def test_scatter_and_chase_take_turns_until_chase_lasts():
    level = level_of(1)
    assert level.switches == (53, 203, 256, 406, 444, 594, 632)
    assert [level.scatters(clock) for clock in (0, 52, 53, 203, 632, 10**6)] == [1, 1, 0, 1, 0, 0]


def test_ghosts_turn_round_when_the_mode_changes():
    state = with_ghosts(FIRST, {"at": [28, 8], "heading": "right"}, clock=CHASE - 1)
    assert play(state, "stop").ghosts[0].at == (28, 7)


@pytest.mark.parametrize(("level", "rounds"), [(1, 45), (2, 43), (9, 10), (17, 0), (18, 10), (21, 0)])
def test_a_capsule_turns_ghosts_round_and_scares_them_by_level(level, rounds):
    state = play(arcade(*RING, level=level, ghosts=[{"at": [3, 5], "heading": "left"}]), "right")
    assert (state.score, state.ghosts[0].heading, state.ghosts[0].scared) == (50, "right", max(rounds - 1, 0))


def test_the_clock_rests_during_a_fright():
    assert play(arcade(*RING), "right", "stop", "stop").clock == 1


def test_ghost_points_double():
    before = arcade(*RING, ghosts=[{"at": [1, 2]}] * 4)
    state = play(before, "right")
    assert RULES.effects(before, "right", state)["ghosts"] == [200, 400, 800, 1600]
    assert state.score == 3050


def test_eyes_run_home_two_cells_a_round_and_come_out_whole():
    state = with_ghosts(FIRST, {"at": [10, 11], "eyes": True}, {"at": [1, 1]})
    assert play(state, "stop").ghosts[0].at == (10, 13)
    home = play(state, *["stop"] * 3).ghosts[0]
    assert (home.at, home.eyes) == ((13, 14), False)
    assert play(state, *["stop"] * 6).ghosts[0].at == (10, 14)


@pytest.mark.parametrize(("level", "waits"), [(1, [0, 0, 30, 60]), (2, [0, 0, 0, 50]), (3, [0, 0, 0, 0])])
def test_who_waits_in_the_house(level, waits):
    assert [ghost.waiting for ghost in arcade(*PEN, level=level).ghosts] == waits


def test_pellets_count_for_the_next_ghost_only():
    assert [ghost.waiting for ghost in play(arcade(*PEN), "right", "right").ghosts] == [0, 0, 28, 60]


def test_four_hungry_seconds_let_the_next_ghost_out():
    assert [ghost.waiting for ghost in play(edited(FIRST, idle_moves=29), "stop").ghosts] == [0, 0, 0, 60]


def test_fruit_comes_after_70_pellets_and_pays_by_level():
    eaten = FIRST.board.bits(list(find(FIRST.maze, PELLET))[:69])
    state = play(FIRST._replace(pellets=FIRST.pellets ^ eaten, pacman=(22, 13), level=3), "left")
    assert (state.fruit, play(state, "stop").fruit) == (81, 80)
    before = edited(state, pacman=[16, 13])
    after = play(before, "right")
    assert after.score - before.score == RULES.effects(before, "right", after)["fruit"] == 500
    assert after.fruit == 0


def test_a_lost_life_is_shown_and_then_the_board_is_set_up_with_the_food_as_it_was():
    caught = play(with_ghosts(FIRST, {"at": [22, 12]}, pacman=[22, 13], clock=99), "left")
    assert (caught.caught, caught.lives, RULES.actions(caught)) == (True, 2, ("stop",))
    again = play(caught, "stop")
    assert (again.pacman, again.ghosts[0].at, again.clock, again.caught) == ((22, 14), (10, 14), 0, False)
    assert again.pellets.bit_count() == 239


def test_the_last_life_ends_the_game():
    assert RULES.outcome(play(with_ghosts(FIRST, {"at": [22, 13]}, lives=1), "left")) == "loss"


def test_one_extra_life_at_10000():
    state = play(edited(FIRST, score=9990, pacman=[22, 13]), "left")
    assert (state.lives, play(state, "left").lives) == (4, 4)


def test_capsules_must_go_too_and_the_last_level_wins():
    level = ("right", "right")
    state = arcade("%%%%%", "%P.o%", "%%%%%", levels=2)
    assert not play(state, "right").cleared
    second = play(state, *level, "stop")
    assert (second.level, second.maze, RULES.outcome(second)) == (2, state.maze, None)
    won = play(second, *level)
    assert (RULES.outcome(won), won.score, RULES.stats(won)["levels_cleared"]) == ("win", 120, 2)
