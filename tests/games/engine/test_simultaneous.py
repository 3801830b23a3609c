"""Two seats that move at once."""

from random import Random

import pytest

from games.engine import display
from games.engine.events import (
    Answered,
    Clock,
    Configure,
    Event,
    Failed,
    Hint,
    Key,
    Pause,
    Seek,
    SetSpeed,
    Switch,
    Watch,
)
from games.engine.live_game import Answer, Seat
from games.engine.moves import COUNTDOWN_TICKS
from games.engine.page_clock import WINDOW_TICKS, PageClock, timed_step
from games.replay import read_replay, write_replay
from tests.support.engine import ADA, BOB, Rig, agent_seat
from tests.support.versus import AT_THE_TOP, RULES, battle, side


def pieces(rig):
    return [each.pieces for each in rig.match.state.sides]


def friends():
    rig = Rig(RULES.name, Seat(ADA), Seat(BOB))
    rig.send(Key(ADA, "left", True), Key(BOB, "left", True))
    rig.wait(COUNTDOWN_TICKS)
    return rig


def test_neither_seat_waits_for_the_other_and_speed_cannot_slow_a_persons_rival():
    rig = Rig(RULES.name)
    rig.wait(5000)
    assert (rig.status, rig.match.index) == ("ready", 0)
    rig.send(SetSpeed(ADA, 0.25))
    rig.tap("drop", "drop", "drop")
    rig.wait(2000)
    assert pieces(rig) == [3, 4]
    assert (rig.match.state.ticks, rig.credit().kind) == (2000, "human")


def test_an_agent_keeps_its_own_rate_however_often_it_holds():
    rig = Rig(RULES.name)
    rig.tap("left")
    while rig.tick < 1500:
        for request in rig.live.requests:
            action = RULES.action_to_json(RULES.actions(request.state)[-1])
            rig.send(Answered(request.id, Answer((action,), "quick", pace=250)))
        rig.tick = display.next_change(rig.live, rig.tick)
        rig.send(Event())
    assert (pieces(rig), rig.match.index) == ([0, 6], 12)


def test_the_switch_works_both_ways_and_shows_the_thinking_of_ones_own_seat():
    rig = Rig(RULES.name, start=battle())
    rig.send(Watch(True), Switch(ADA, True))
    rig.wait(1100)
    assert (pieces(rig), display.thought_for(rig.live, ADA).seat) == ([2, 2], 0)
    rig.send(Switch(ADA, False))
    rig.tap("drop")
    rig.wait(COUNTDOWN_TICKS - 1)
    assert (rig.status, pieces(rig)) == ("countdown", [2, 2])
    rig.wait(1)
    rig.tap("drop")
    rig.wait(500)
    assert (pieces(rig), display.thought_for(rig.live, ADA).seat) == ([3, 3], 1)


def test_friends_begin_when_both_are_ready_and_each_has_their_own_hands():
    rig = Rig(RULES.name, Seat(ADA), Seat(BOB))
    rig.tap("drop", "drop")
    rig.send(Configure(BOB, {"shift_delay": 0, "shift_repeat": 0}))
    assert (rig.status, rig.match.index) == ("ready", 0)
    rig.send(Key(BOB, "drop", True), Key(BOB, "drop", True))
    rig.wait(COUNTDOWN_TICKS)
    rig.send(Key(ADA, "left", True), Key(BOB, "left", True))
    shifted = [display.view(each, rig.tick)["pose"]["x"] for each in rig.live.for_moving_seats()]
    assert (rig.match.index, shifted[0] >= 2, shifted[1]) == (0, True, 0)


def test_nothing_that_one_friend_does_stops_the_other():
    rig = friends()
    for event in Pause(BOB, True), Hint(BOB), Switch(BOB, True), Switch(BOB, False), Switch(BOB, True):
        rig.send(event)
        assert rig.status == "running"
    rig.send(Failed(rig.requests[-1].id, "it crashed"))
    rig.tap("drop")
    assert (rig.status, pieces(rig), rig.live.seats[0].help) == ("running", [1, 0], set())


def test_a_new_round_begins_with_a_countdown_that_drops_late_keys_and_answers():
    rig = Rig(RULES.name, start=battle(side(AT_THE_TOP, incoming=[4]), rounds=2))
    rig.tap("left", "drop", "drop")
    rig.answer(rig.requests[0])
    rig.wait(COUNTDOWN_TICKS - 1)
    assert (rig.status, rig.match.index, RULES.rounds_played(rig.match.state)) == ("countdown", 1, 1)
    rig.wait(501)
    assert (pieces(rig), rig.match.state.ticks, rig.credit().kind) == ([1, 1], 500, "human")


def test_a_replay_keeps_who_moved_when_and_plays_at_that_pace():
    rig, moments = friends(), []
    for wait, person in (300, BOB), (40, BOB), (900, ADA), (70, BOB):
        rig.wait(wait)
        rig.send(Key(person, "drop", True))
        moments.append(rig.match.state.ticks)
    read = read_replay(write_replay(rig.match))
    assert (read.state, [state.turn for state, _ in read.history()][:4]) == (rig.match.state, [1, 1, 0, 1])

    viewer, seen = Rig(RULES.name, Seat(ADA), agent_seat(), match=read.seek(0)), []
    viewer.send(Pause(ADA, False))
    for index in range(1, 5):
        viewer.until(lambda index=index: viewer.match.index == index)
        seen.append(viewer.tick)
    assert seen == moments == [300, 340, 1240, 1310]


def test_a_key_while_looking_back_starts_a_variation_in_ones_own_well():
    rig = Rig(RULES.name)
    rig.tap("left")
    rig.wait(1500)
    rig.send(Seek(ADA, 1))
    rig.tap("drop")
    assert (len(rig.match.lines), pieces(rig)) == (2, [1, 1])
    assert read_replay(write_replay(rig.match)).seek(line_id=1).state == rig.match.state


@pytest.mark.parametrize("seed", range(3))
def test_each_friends_keys_count_from_the_time_on_their_own_page(seed):
    def play(max_delay):
        rng, rig, messages = Random(seed), friends(), []
        live, clock, delays = rig.live, PageClock(rig.tick), Random(seed)
        for person, epoch in (ADA, 5), (BOB, 900_000):
            arrival = rig.tick
            messages.append((arrival, epoch, Clock(person)))
            for number in range(1, 17):
                at, down = 130 * number + rng.randrange(90), number % 2 == 1
                arrival = max(arrival, rig.tick + at + delays.randint(0, max_delay))
                key = "drop" if number > 14 else "left" if (number - 1) % 4 < 2 else "right"
                messages.append((arrival, epoch + at, Key(person, key, down)))
        for arrival, stamp, event in sorted(messages, key=lambda message: message[0]):
            live, clock, _ = timed_step(live, clock, event, arrival, stamp)
        return [each.well.rows for each in live.match.state.sides]

    assert play(0) == play(WINDOW_TICKS)
    assert all(play(0))


def test_a_silent_page_does_not_hold_its_piece_or_its_friend_up():
    rig = friends()
    live, clock, _ = timed_step(rig.live, PageClock(rig.tick), Clock(ADA), now := rig.tick, 0)
    while live.match.index < 2:
        now = clock.next_wake(live, now)
        live, clock, _ = timed_step(live, clock, Event(), now)
    assert [run.seat for run in live.match.line.runs] == [1, 0]
    assert now - rig.tick == live.match.line.stamp_at(0).ticks + 2 * WINDOW_TICKS
