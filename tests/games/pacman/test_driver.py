import pytest

from games.pacman import GAME
from games.pacman.driver import CAUGHT_TICKS, READY_TICKS
from tests.support.pacman import RULES, classroom, edited, play, start

LADDER = ("%%%%%%%%%%%", "%.........%", "%%%%.%%%.%%", "%P........%", "%%%%%%%%%%%")


class Seat:
    def __init__(self, state):
        self.state, self.driver = state, GAME.driver(RULES)

    def press(self, key):
        self.driver, _ = self.driver.key(self.state, key, True)

    def tap(self, *keys):
        for key in keys:
            self.press(key)
            self.driver, _ = self.driver.key(self.state, key, False)

    def rounds(self, count):
        actions = []
        for _ in range(count):
            self.driver, action = self.driver.tick(self.state, self.driver.due_in(self.state))
            actions.append(action)
            self.state = play(self.state, action)
        return " ".join(actions)


def running(column=1):
    return Seat(classroom(*LADDER, pacman=[3, column], heading="right", moves=1))


def test_he_keeps_going_and_rests_at_a_wall():
    assert running(7).rounds(3) == "right right stop"


def test_a_turn_tapped_just_before_a_junction_is_taken():
    seat = running(2)
    seat.tap("up")
    assert seat.driver.view(seat.state)["turn"] == "up"
    assert seat.rounds(3) == "right right up"


def test_a_stale_turn_is_forgotten():
    seat = running(5)
    seat.tap("up")
    assert seat.rounds(4) == "right right right right"


def test_a_held_turn_waits_for_its_junction():
    seat = running(5)
    seat.press("up")
    assert seat.rounds(4) == "right right right up"


@pytest.mark.parametrize("column", [3, 4])
def test_quick_turns_keep_their_order(column):
    seat = running(column)
    seat.tap("up", "right")
    assert seat.rounds(7 - column).endswith("up up right")


def test_turning_back_overrules_a_waiting_turn():
    seat = running(6)
    seat.tap("up", "left")
    assert seat.rounds(3) == "left left left"


def test_a_pause_forgets_the_keys():
    seat = running(4)
    seat.press("up")
    seat.driver = seat.driver.released()
    assert seat.rounds(1) == "right"


def test_the_first_key_moves_at_once_and_later_rounds_wait_their_turn():
    seat = Seat(start(rules="arcade"))
    seat.tap("left")
    assert seat.driver.due_in(seat.state) == 0
    assert seat.rounds(1) == "left"
    driver, action = seat.driver.tick(seat.state, 100)
    assert (action, driver.due_in(seat.state)) == (None, 33)


@pytest.mark.parametrize(("level", "ticks"), [(1, 133), (4, 118), (5, 105)])
def test_levels_get_faster(level, ticks):
    assert GAME.driver(RULES).pace(edited(start(rules="arcade"), level=level)) == ticks


def test_a_death_and_the_fresh_start_each_get_a_pause():
    seat = Seat(play(edited(start(rules="arcade"), ghosts=[{"at": [22, 13]}]), "left"))
    assert seat.driver.due_in(seat.state) == CAUGHT_TICKS
    assert seat.rounds(1) == "stop"
    assert (seat.driver.due_in(seat.state), seat.driver.view(seat.state)["ready"]) == (READY_TICKS, True)
    seat.tap("right")
    assert seat.rounds(1) == "right"
    assert not seat.driver.view(seat.state)["ready"]
