import pickle

import pytest

from games.errors import InputError
from tests.support.pacman import RULES, arcade, classroom, edited, play, start

MAZE = ["%%%%%%", "%P..G%", "%%%%%%"]


def test_the_smallest_position_takes_the_rest_from_the_marks():
    position = RULES.position(RULES.parse({"maze": MAZE}))
    expected = {
        "rules": "classroom",
        "maze": MAZE,
        "ghost_policy": "random",
        "pacman": [1, 1],
        "ghosts": [{"at": [1, 4], "heading": None, "scared": 0}],
        "score": 0,
    }
    assert {name: position[name] for name in expected} == expected


def test_a_maze_with_no_pellets_left_is_won():
    assert RULES.outcome(classroom("%%%%", "%Po%", "%%%%")) == "win"


def test_a_state_can_be_sent_to_another_process():
    state = start(rules="arcade")
    assert pickle.loads(pickle.dumps(state)) == state


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"maze": ["%%%%", "%P.", "%%%%"]}, "position.maze at row 1, column 3: the row is too short"),
        ({"maze": "%P.%"}, "position.maze"),
        ({"pacman": [0, 0]}, r"position.pacman: \[0, 0\] is not a cell"),
        ({"pacman": [1, 1.5]}, r"position.pacman\[1\]"),
        ({"ghosts": [{"at": [1, 4]}] * 2}, "2 ghosts, but the maze has start marks for 1"),
        ({"ghosts": [{"at": [9, 9]}]}, r"ghosts\[0\].at: \[9, 9\] is in a wall"),
        ({"ghosts": [{"at": [1, 4.5], "heading": "right", "scared": 3}]}, "is in a wall"),
        ({"ghosts": [{"at": [1, 3.5], "heading": "right"}]}, "between two cells"),
        ({"ghosts": [{"at": [1, 3.5], "heading": "up", "scared": 3}]}, "between two cells"),
        ({"ghosts": [{"at": [1, 3.5], "scared": 3}]}, "between two cells"),
        ({"ghosts": [{"at": [1, 3.25]}]}, "multiple of 0.5"),
        ({"ghosts": [{"at": [1, 3.0000000001]}]}, r"ghosts\[0\].at"),
        ({"ghosts": [{"at": [1, 3], "eyes": True}]}, r"ghosts\[0\].eyes: belongs to rules=arcade"),
        ({"lives": 2}, "position.lives: belongs to rules=arcade"),
        ({"maze": ["%%%", "%P%", "%%%"], "caught": True}, "cannot be caught"),
    ],
)
def test_classroom_refusals(fields, message):
    with pytest.raises(InputError, match=message):
        RULES.parse({"maze": MAZE} | fields)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"pacman": [13, 13]}, "not a cell that Pac-Man can reach"),
        ({"level": 22}, "at most levels, which is 21"),
        ({"full_maze": MAZE}, "should be the same maze"),
        ({"ghosts": [{"at": [1, 1], "waiting": 5}]}, "in the house can wait"),
        ({"ghosts": [{"at": [1, 1], "eyes": True, "scared": 5}]}, "no longer scared"),
        ({"ghosts": [{"at": [1, 1.5], "heading": "left", "scared": 5}]}, "between two cells"),
    ],
)
def test_arcade_refusals(fields, message):
    with pytest.raises(InputError, match=message):
        edited(start(rules="arcade"), **fields)


def test_food_is_offered_as_cells():
    state = classroom("%%%%%", "%P.o%", "%. .%", "%%%%%")
    assert (state.pellet_cells, state.capsule_cells) == (((1, 2), (2, 1), (2, 3)), ((1, 3),))
    assert play(state, "right", "right").pellet_cells == ((2, 1), (2, 3))
    assert play(state, "right", "right").capsule_cells == ()


def test_distance_goes_round_walls_and_takes_any_place_that_a_ghost_can_be():
    state = classroom("%%%%%%%", "%P%.% %", "% % %%%", "%   %%%", "%%%%%%%")
    assert state.distance((1, 1), (1, 3)) == state.distance([1, 3], [1, 1]) == 6
    assert state.distance((1, 1), (3, 1.5)) == state.distance((3, 1.5), (1, 1)) == 2.5
    assert state.distance((3, 1.5), (3, 1.5)) == 0
    assert state.distance((1, 1), (1, 5)) == float("inf")
    for wall in ((0, 0), (50, 1)):
        for ends in ((wall, (1, 1)), ((1, 1), wall)):
            with pytest.raises(ValueError, match="is a wall, or outside"):
                state.distance(*ends)


def test_distance_goes_through_tunnels_and_into_the_house():
    state = arcade("%%%%%%%", " P   . ", "%%%-%%%", "%% G %%", "%%%%%%%")
    assert state.distance(state.pacman, (1, 5)) == 3
    assert state.distance(state.pacman, (3, 3)) == state.distance((3, 3), state.pacman) == 4
