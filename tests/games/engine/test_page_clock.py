from random import Random

import pytest

from games.engine import display
from games.engine.events import Event, Key, SetSpeed, Watch
from games.engine.page_clock import WINDOW_TICKS, PageClock, timed_step
from games.registry import all_games
from games.snake.driver import PERSON_PACE_TICKS
from tests.support.engine import ADA, Rig

REALTIME = [game.name for game in all_games() if game.driver.realtime]
PAGE_EPOCH = 777_000


class Link:
    """A game, and a page whose messages reach it when the test says."""

    def __init__(self, game):
        self.live, self.clock = Rig(game).live, PageClock(0)

    def arrive(self, event, now, stamp=None):
        """As the runner does, it first lets a deadline pass."""
        if (deadline := self.clock.deadline(self.live)) is not None and now > deadline:
            self.live, self.clock, _ = timed_step(self.live, self.clock, Event(), deadline + 1)
        stamp = None if stamp is None else PAGE_EPOCH + stamp
        self.live, self.clock, _ = timed_step(self.live, self.clock, event, now, stamp)

    @property
    def shown(self):
        status = display.status(self.live) if self.clock.waiting_since is None else "late"
        return status, self.live.match.index


def timed_keys(keys, seed):
    rng, messages = Random(seed), [(stamp, Event()) for stamp in range(16, 8000, 16)]
    for stamp in range(0, 7500, 210):
        key = rng.choice(keys)
        messages += [(stamp, Key(ADA, key, True)), (stamp + rng.choice([40, 90, 200]), Key(ADA, key, False))]
    return sorted(messages, key=lambda message: message[0])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", REALTIME)
def test_the_same_timed_keys_give_the_same_game_over_a_bad_network(game, seed):
    near, far, rng, arrival = Link(game), Link(game), Random(seed), 0
    for stamp, event in timed_keys(near.live.driver.keys, seed):
        near.arrive(event, stamp, stamp)
        arrival = max(arrival, stamp + 75 + rng.randint(-30, 30) + 200 * (rng.random() < 0.03))
        far.arrive(Watch(explain=rng.random() < 0.5), arrival)  # A spectator comes or goes.
        far.arrive(event, arrival, stamp)
    assert near.live.match.index >= 3
    assert (far.live.match.actions, far.live.driver) == (near.live.match.actions, near.live.driver)


def test_a_stalled_key_up_does_not_turn_a_tap_into_a_held_key():
    tapped, stalled = Link("tetris"), Link("tetris")
    for link, arrival in (tapped, 60), (stalled, 280):
        link.arrive(Key(ADA, "left", True), 0, 0)
        link.arrive(Key(ADA, "left", False), arrival, 60)
    assert stalled.live.driver == tapped.live.driver


def test_past_the_window_the_game_waits_and_then_counts_down():
    link = Link("snake")
    link.arrive(Key(ADA, "up", True), 0, 0)
    link.arrive(Watch(explain=True), 5000)
    assert link.shown == ("late", 0)
    link.arrive(Key(ADA, "left", True), 5000, 200)
    link.arrive(Event(), 5000, 250)
    assert (link.shown, link.live.match.actions) == (("late", 2), ["up", "left"])
    link.arrive(Event(), 5000, 4990)
    assert link.shown == ("countdown", 2)


def test_other_commands_do_not_give_a_late_page_more_time():
    link = Link("snake")
    link.arrive(Key(ADA, "up", True), 0, 0)
    link.arrive(SetSpeed(ADA, 2), 1000)
    link.arrive(Event(), 2000, 900)
    assert link.shown == ("ready", 0)


def test_stamps_cannot_slow_the_clock():
    link = Link("snake")
    link.arrive(Key(ADA, "up", True), 0, 0)
    now = 0
    while link.shown[0] == "running":
        now += 20
        link.arrive(Key(ADA, "up", False), now, now // 2)
        assert link.shown[0] != "running" or link.shown[1] >= (now - WINDOW_TICKS) // PERSON_PACE_TICKS
    assert link.shown[0] == "late"


def test_keys_without_stamps_between_stamped_ones_lose_no_time():
    link = Link("snake")
    for now in range(0, 1001, 250):
        link.arrive(Key(ADA, "up", True), now)
        link.arrive(Event(), now, 0)
    assert link.shown[1] == 1000 // PERSON_PACE_TICKS


def test_a_stamp_cannot_reach_back_before_what_the_page_has_seen():
    link = Link("tetris")
    link.arrive(Key(ADA, "left", True), 0, 0)
    link.arrive(Key(ADA, "drop", True), 100, 100)
    dealt = link.live.match
    link.arrive(Key(ADA, "hold", True), 110, 50)
    assert link.live.match.actions == [*dealt.actions, "hold"]
    assert len(link.live.match.lines) == 1


def test_a_stamp_that_runs_far_ahead_is_taken_to_mean_now():
    link = Link("snake")
    link.arrive(Key(ADA, "up", True), 0, 0)
    link.arrive(Event(), 10, 10**9)
    assert link.shown == ("running", 0)
    link.arrive(Event(), 100, 10**9 + 250)
    assert link.shown == ("running", 2)
