"""Lets a page's own clock time a real-time game, so that a key takes effect when it was pressed.

The game advances only as far as its page has vouched for. So nothing is ever undone, and nobody is shown what
chance dealt while they could still move before it. The page may be late by WINDOW_TICKS; then the game waits.
"""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.clock import next_due
from games.engine.events import Attend, Command, Effect, Event, Key, Pause
from games.engine.live_game import LiveGame, Running
from games.engine.step import step

WINDOW_TICKS = 300


class PageClock(Struct, frozen=True):
    tick: int
    """The last one that the engine was given."""
    offset: int | None = None
    """Makes the page's stamps into ticks. It stays fixed for as long as a person plays without a break."""
    waiting_since: int | None = None
    """When the game was paused because the page was late."""

    def is_timing(self, live: LiveGame) -> bool:
        by_hand = isinstance(live.phase, Running) and not live.is_automatic
        return self.offset is not None and by_hand and live.driver.realtime

    def deadline(self, live: LiveGame) -> int | None:
        """Returns the tick after which the game will wait for a page that it has not heard from."""
        due = next_due(live) if self.is_timing(live) else None
        return None if due is None else due + WINDOW_TICKS


def timed_step(
    live: LiveGame, clock: PageClock, event: Event, now: int, stamp: int | None = None
) -> tuple[LiveGame, PageClock, list[Effect]]:
    """Applies an event that arrived `now`. `stamp` is the time on the player's page when it was sent."""
    if stamp is None:
        return _unstamped(live, clock, event, now)
    if clock.waiting_since is not None and clock.offset is not None:
        if stamp + clock.offset < clock.waiting_since:
            return live, clock, []  # It was meant for a position that the game never reached.
        if not isinstance(event, Command):
            event = Pause(live.seats[live.turn].person or "", on=False)
    offset = clock.offset if clock.is_timing(live) else None
    offset = max(now, clock.tick) - stamp if offset is None else offset
    tick = max(clock.tick, min(stamp + offset, now + WINDOW_TICKS))
    live, effects = step(live, event, tick)
    return live, PageClock(tick, offset), effects


def _unstamped(
    live: LiveGame, clock: PageClock, event: Event, now: int
) -> tuple[LiveGame, PageClock, list[Effect]]:
    is_keyed = isinstance(event, Key)  # By a client that sends no stamps, whose game the server times.
    if is_keyed or not clock.is_timing(live):
        clock = replace(clock, tick=max(now, clock.tick))
    elif type(event) is Event and (deadline := clock.deadline(live)) is not None and now > deadline:
        live, effects = step(live, Attend(present=False), clock.tick)
        return live, replace(clock, waiting_since=now), effects
    live, effects = step(live, event, clock.tick)
    if is_keyed or event == Attend(present=False):  # The next page has a clock of its own.
        return live, PageClock(clock.tick), effects
    return live, replace(clock, waiting_since=None) if isinstance(event, Command) else clock, effects
