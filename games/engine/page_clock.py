"""Lets a page's own clock time a real-time game, so that a key takes effect when it was pressed.

The game advances only as far as its page has vouched for. So nothing is ever undone, and nobody is shown what
chance dealt while they could still move before it. The page may be late by WINDOW_TICKS; then the game waits.
"""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.clock import next_due
from games.engine.events import Attend, Effect, Event, Key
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
