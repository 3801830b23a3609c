"""The order in which agents think, on a clock that the tests move."""

import pytest

from server import runtime
from server.agents.scheduler import (
    BACKGROUND_REST_SECONDS,
    BUSY_SECONDS,
    OVERDUE_SECONDS,
    SLOW_SECONDS,
    Priority,
    Scheduler,
    Share,
)


class Seats:
    """Seats whose requests last until the test ends them."""

    def __init__(self):
        self.now = 0.0
        self.scheduler = Scheduler(cores=1, clock=lambda: self.now)
        self.thinking, self._shares = {}, {}

    def ask(self, *names, priority=Priority.WATCHED, kind=None):
        def think(name):
            with self.scheduler.turn(self._shares.setdefault(name, Share()), priority, kind or name):
                alarm = self.thinking[name] = runtime.Alarm()
                alarm.wait()

        for name in names:
            runtime.spawn(think, name)
        self.settle()

    def finish(self, name, seconds=0.01):
        self.now += seconds
        self.thinking.pop(name).ring()
        self.settle()

    def settle(self):
        for _ in range(5):
            runtime.sleep()


@pytest.fixture
def seats():
    seats = Seats()
    yield seats
    while seats.thinking:
        seats.finish(next(iter(seats.thinking)))


def test_a_person_passes_every_watched_game_and_those_keep_one_place(seats):
    seats.ask(*range(1, 301))
    seats.ask("person", priority=Priority.PERSON)
    assert list(seats.thinking) == [1, 2, "person"]
    seats.finish(1)
    assert list(seats.thinking) == [2, "person"]
    seats.finish(2)
    assert list(seats.thinking) == ["person", 3]
    seats.finish("person")
    assert list(seats.thinking) == [3, 4]


def test_a_game_goes_on_soon_after_a_hard_move_among_many_quick_games(seats):
    seats.ask("person", priority=Priority.PERSON)
    seats.ask("hard", *range(50))
    assert not seats.scheduler.is_busy
    seats.finish("hard", 0.4)
    seats.ask("hard")
    asked = seats.now
    while "hard" not in seats.thinking:
        (name,) = seats.thinking.keys() - {"person"}
        seats.finish(name, 0.02)
        seats.ask(name)
        assert seats.scheduler.is_busy or seats.now < BUSY_SECONDS + 0.1
    assert 1 < seats.now - asked < OVERDUE_SECONDS + 0.1  # By equal shares alone, 20 s.


def test_seats_get_equal_time_and_not_equal_turns(seats):
    costs = {"a": 0.001, "b": 0.001, "c": 0.01, "d": 0.01, "e": 0.01}
    turns = dict.fromkeys(costs, 0)
    seats.ask("person", priority=Priority.PERSON)
    seats.ask(*costs)
    for _ in range(230):
        name = next(name for name in seats.thinking if name != "person")
        turns[name] += 1
        seats.finish(name, costs[name])
        seats.ask(name)
    assert min(turns.values()) >= 9
    assert min(turns["a"], turns["b"]) > 5 * max(turns["c"], turns["d"], turns["e"])


def test_slow_agents_leave_places_for_quick_ones(seats):
    seats.ask("slow 1", "slow 2", kind="slow")
    seats.now += 2 * SLOW_SECONDS
    seats.ask("quick")
    assert "quick" in seats.thinking
    seats.finish("slow 1")
    seats.ask("slow 3", "slow 4", kind="slow")
    assert list(seats.thinking) == ["slow 2", "quick"]


def test_background_work_rests_while_a_game_waits_but_is_never_starved(seats):
    seats.ask("review", "analysis", priority=Priority.BACKGROUND, kind="judge")
    seats.ask(*range(1, 20))
    seats.finish("review")
    seats.finish(1)
    assert "analysis" not in seats.thinking
    seats.finish(2, BACKGROUND_REST_SECONDS)
    assert "analysis" in seats.thinking
