"""Lets a page's own clock time a real-time game, so that a key takes effect when it was pressed.

The game advances only as far as its page has vouched for. So nothing is ever undone, and nobody is shown what
chance dealt while they could still move before it. The page may be late by WINDOW_TICKS; then the game waits.

A game with a clock waits for nobody. Each seat goes by its own page, but no further behind the server than
twice that window.
"""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.clock import next_due
from games.engine.display import next_change_in_seat
from games.engine.events import Attend, Clock, Effect, Event, Key
from games.engine.live_game import LiveGame, Running
from games.engine.moves import pause, resume
from games.engine.step import step

WINDOW_TICKS = 300
_MAX_STAMP_GAP_TICKS = 1000
"""Of a longer time between two stamps, the game plays only this much."""


class PageClock(Struct, frozen=True):
    tick: int
    """The last one that the engine was given."""
    offset: int | None = None
    """Makes the page's stamps into ticks. It stays fixed for as long as a person plays without a break."""
    waiting_since: int | None = None
    """When the page was found to be late. Its keys up to then still count, since it has shown them."""
    seats: tuple["PageClock", ...] = ()
    """In a game with a clock, one for each seat."""

    def of_seat(self, seat: int) -> "PageClock":
        return self.seats[seat] if self.seats else self

    def next_wake(self, live: LiveGame, tick: int) -> int | None:
        """Returns the tick at which to give the engine the time, if no event comes first."""
        if self.is_timing(live):
            return (deadline := self.deadline(live)) and deadline + 1
        wakes = []
        for each in live.for_moving_seats():
            if (change := next_change_in_seat(each, tick)) is not None:
                wakes.append(change + _max_lag() if self.of_seat(each.turn).is_timing(each) else change)
        return min(wakes, default=None)

    def is_timing(self, live: LiveGame) -> bool:
        return self.offset is not None and _is_by_hand(live)

    def deadline(self, live: LiveGame) -> int | None:
        """Returns the tick after which the game will wait for a page that it has not heard from."""
        due = next_due(live) if self.is_timing(live) and self.waiting_since is None else None
        return None if due is None else due + WINDOW_TICKS

    def latest_tick(self, now: int) -> int:
        """Returns the last tick that a stamp can stand for. A later one ties the clocks anew."""
        return now + WINDOW_TICKS if self.waiting_since is None else self.waiting_since


def timed_step(
    live: LiveGame, clock: PageClock, event: Event, now: int, stamp: int | None = None
) -> tuple[LiveGame, PageClock, list[Effect]]:
    """Applies an event that arrived `now`. `stamp` is the time on the player's page when it happened."""
    if live.stopwatch:
        return _step_without_waiting(live, clock, event, now, stamp)
    was_timing = clock.is_timing(live)
    if stamp is None:
        clock = _after_unstamped(live, clock, event, now)
    elif was_timing and (tick := stamp + (clock.offset or 0)) <= clock.latest_tick(now):
        clock = replace(clock, tick=max(clock.tick, tick))
    else:
        live, clock = _tied(live, clock, now, stamp)
    effects: list[Effect] = []
    # The page has shown every move since its last stamp, so none is dropped as it is after a server's stall.
    while was_timing and _is_by_hand(live) and (due := next_due(live)) is not None and due < clock.tick:
        live, caused = step(live, Event(), max(due, clock.tick - _MAX_STAMP_GAP_TICKS))
        effects += caused
    live, caused = step(live, event, clock.tick)
    if clock.waiting_since is not None and not clock.is_timing(live):
        clock = replace(clock, waiting_since=None)
    return live, clock, effects + caused


def _is_by_hand(live: LiveGame) -> bool:
    return isinstance(live.phase, Running) and not live.is_automatic and live.driver.realtime


def _step_without_waiting(
    live: LiveGame, clock: PageClock, event: Event, now: int, stamp: int | None
) -> tuple[LiveGame, PageClock, list[Effect]]:
    seats = [_in_seat(each, clock.of_seat(each.turn), event, now, stamp) for each in live.for_moving_seats()]
    live, effects = step(live, event, [each.tick for each in seats])
    return live, PageClock(now, seats=tuple(seats)), effects


def _max_lag() -> int:
    return 2 * WINDOW_TICKS


def _in_seat(live: LiveGame, clock: PageClock, event: Event, now: int, stamp: int | None) -> PageClock:
    """Returns the clock of the seat that is the game's `turn`, in a game that does not wait."""
    person = live.seats[live.turn].person
    is_own = person and getattr(event, "by", person) == person
    if is_own and stamp is not None:
        tick = stamp + (clock.offset or 0)
        if not clock.is_timing(live) or tick > now + WINDOW_TICKS:
            tick = max(now, clock.tick)
        # A late stamp moves the offset, so that the keys that follow it keep their spacing.
        tick = max(tick, now - _max_lag())
        return PageClock(max(tick, clock.tick), offset=tick - stamp)
    if (is_own and isinstance(event, Key | Clock)) or event == Attend(present=False):
        return PageClock(max(now, clock.tick))
    return replace(clock, tick=max(clock.tick, now - _max_lag() if clock.is_timing(live) else now))


def _tied(live: LiveGame, clock: PageClock, now: int, stamp: int) -> tuple[LiveGame, PageClock]:
    """Takes the stamp to mean now. A game that was waiting goes on after a countdown."""
    tick = max(now, clock.tick)
    if clock.waiting_since is not None:
        live = resume(pause(live, tick), tick)
    return live, PageClock(tick, offset=tick - stamp)


def _after_unstamped(live: LiveGame, clock: PageClock, event: Event, now: int) -> PageClock:
    is_timing, deadline = clock.is_timing(live), clock.deadline(live)
    if isinstance(event, Key):  # From a client that sends no stamps, whose game the server times.
        return PageClock(max(now, clock.tick))
    if not is_timing:
        clock = replace(clock, tick=max(now, clock.tick))
    if event == Attend(present=False):  # The next page has a clock of its own.
        return PageClock(clock.tick)
    return replace(clock, waiting_since=now) if deadline is not None and now > deadline else clock
