from random import Random

import pytest

from games.snake.driver import PERSON_PACE_TICKS, SnakeDriver
from tests.support.snake import RULES, snake

HEADING_RIGHT = snake([[5, 5], [5, 4], [5, 3]], [0, 0], 12, 12)


def moves_after(keys, count, state=HEADING_RIGHT):
    driver, moves = SnakeDriver(RULES), []
    for key in keys:
        for down in (True, False):
            driver, move = driver.key(state, key, down)
            assert move is None
    for _ in range(count):
        driver, move = driver.tick(state, driver.due_in(state))
        moves.append(move)
        state = RULES.step(state, move, Random(0))
    return moves


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ([], ["right", "right", "right"]),
        (["up", "left"], ["up", "left", "left"]),
        (["left"], ["right", "right", "right"]),
        (["up", "down"], ["up", "up", "up"]),
        (["right", "up", "up", "left"], ["up", "left", "left"]),
        (["up", "left", "down"], ["up", "left", "left"]),
    ],
    ids=["none", "u-turn", "reversal", "reversal of a turn", "repeats take no place", "a third is dropped"],
)
def test_two_turns_are_queued(keys, moves):
    assert moves_after(keys, 3) == moves


def test_the_snake_moves_only_when_its_time_has_passed():
    driver, move = SnakeDriver(RULES).tick(HEADING_RIGHT, PERSON_PACE_TICKS - 1)
    assert (move, driver.due_in(HEADING_RIGHT)) == (None, 1)
    driver, move = driver.tick(HEADING_RIGHT, 1)
    assert (move, driver.due_in(HEADING_RIGHT)) == ("right", PERSON_PACE_TICKS)


def test_a_queued_turn_shows_at_once_and_a_pause_forgets_it():
    driver, _ = SnakeDriver(RULES).key(HEADING_RIGHT, "up", down=True)
    assert driver.view(HEADING_RIGHT) == {"turn": "up"}
    assert driver.released().tick(HEADING_RIGHT, PERSON_PACE_TICKS)[1] == "right"


def test_a_snake_of_one_cell_waits_for_a_key_and_then_keeps_going():
    state = snake([[5, 5]], [0, 0], 12, 12)
    assert SnakeDriver(RULES).due_in(state) is None
    assert moves_after(["left", "right"], 3, state) == ["left", "right", "right"]


def test_a_reversal_queued_at_one_cell_is_dropped_once_the_snake_has_grown():
    assert moves_after(["left", "right"], 2, snake([[5, 5]], [5, 4], 12, 12)) == ["left", "left"]
