"""Passing time: for a person at the keys, and for a move that is being shown."""

from typing import Any

from games.driver import Performance, View
from server.rooms.timeline import Timeline

_MOST_LAG = 0.1
"""A server that stalls for longer than this holds the game up rather than play on unseen."""
_MOST_CARRIED = 0.02
_MOMENT = 0.0005
_MOST_TICKS = 100
_MOST_SKIPPED = 0.6
"""The share of a move's time on screen that thinking may use up."""
_SHORTEST_VIEW = 1 / 60


class PersonClock:
    """Tells the driver how much time has passed, while a person plays in real time."""

    def __init__(self) -> None:
        self._ticked: float | None = None

    def stop(self) -> None:
        self._ticked = None

    def is_current(self, now: float) -> bool:
        return self._ticked is not None and now - self._ticked < _MOMENT

    def catch_up(self, timeline: Timeline, now: float) -> Any:
        """The action that has come due, if any."""
        driver, state = timeline.driver, timeline.state
        elapsed, self._ticked = now - (self._ticked or now), now
        for tick in range(_MOST_TICKS):
            due = driver.due_in(state)
            if due is None:
                break
            if not tick and elapsed > due + _MOST_LAG:
                elapsed = due + _MOST_LAG
            step = due if due < elapsed else elapsed
            elapsed -= step
            if (action := driver.tick(state, step)) is not None:
                self._ticked -= min(elapsed, _MOST_CARRIED)
                return action
            if elapsed <= 0:
                break
        return None


class Showing:
    """Spreads a performance's views over a move's time on screen, at a speed that may change."""

    def __init__(self, performance: Performance, waited: float, seconds: float, now: float) -> None:
        self.views, self.action = performance
        self._share = 1 - min(waited / seconds, _MOST_SKIPPED)
        self._progress = 0.0
        self.overrun = 0.0
        """How late the move was found to be due. The next one makes up for it."""
        self._ticked: float | None = now

    @property
    def view(self) -> View | None:
        return (
            self.views[min(int(self._progress * len(self.views)), len(self.views) - 1)]
            if self.views
            else None
        )

    def stop(self) -> None:
        self._ticked = None

    def advance(self, now: float, seconds: float) -> float:
        """The time until there is something new to show, or 0 once the move is due."""
        seconds *= self._share
        self._progress += (now - (self._ticked or now)) / seconds
        self._ticked = now
        left = max(1 - self._progress, 0) * seconds
        self.overrun = 0 if left else min((self._progress - 1) * seconds, _MOST_CARRIED)
        return min(left, max(seconds / len(self.views), _SHORTEST_VIEW)) if self.views else left
