"""Moves a match along: by the keys, by an agent, or along its own recording."""

from collections.abc import Callable
from enum import Enum
from math import ceil
from time import monotonic
from typing import Any, Literal, NamedTuple

from ai.player import is_stalled
from games.driver import View
from games.linear import KEYFRAME_INTERVAL, PERSON
from server.agents.catalogue import Catalogue
from server.agents.remote import Thought
from server.rooms.clocks import PersonClock, Showing
from server.rooms.pilot import BATCH_MOVES, Pilot
from server.rooms.seating import Seating
from server.rooms.timeline import Timeline

Speed = float | Literal["turbo"]

COUNTDOWN_STEPS = 3
COUNTDOWN_STEP_SECONDS = 0.7
TURBO_SECONDS = 1 / 30
_GLIMPSE_SECONDS = 0.001
_MOST_STEPS = 10
_SCRUB_SECONDS = 0.15
"""An agent starts on a position only once the timeline has rested there this long."""


class Pause(Enum):
    ASKED = "asked"
    AUTOMATIC = "automatic"
    """The player left, or has a hint to read. Unlike the other, the switch ends it."""


class Insight(NamedTuple):
    move: int
    """The index of the position that it is about."""
    thought: Thought


class Hooks(NamedTuple):
    wake: Callable[[], None]
    moved: Callable[[], None]
    failed: Callable[[int, str], None]
    """The agent in that seat has given up, for that reason."""


class Conductor:
    """Serves one timeline. The room calls `advance` when the time it last gave is up, and on any change."""

    def __init__(self, catalogue: Catalogue, timeline: Timeline, seating: Seating, hooks: Hooks) -> None:
        self._catalogue, self._hooks = catalogue, hooks
        self.timeline, self.seating = timeline, seating
        self.speed: Speed = 1
        self.pause: Pause | None = None
        self.insight: Insight | None = None
        self.pilots: dict[int, Pilot] = {}
        self.playback = False
        self._steps = 0
        """Single moves that were asked for and are still to come."""
        self._started = False
        self._due: float | None = None
        """The seconds until a person's next tick, if the last `advance` ran their clock."""
        self._countdown_ends = 0.0
        self._clock = PersonClock()
        self._showing: Showing | None = None
        self._overrun = 0.0

    @property
    def seat(self) -> int:
        return self.timeline.mover

    @property
    def pilot(self) -> Pilot | None:
        return self.pilots.get(self.timeline.mover)

    @property
    def automatic(self) -> bool:
        return self.playback or self.seating.agent_at(self.timeline.mover) is not None

    def status(self, now: float) -> tuple[str, int | None]:
        """The frame's status, and the countdown's number."""
        if self.timeline.outcome:
            return "over", None
        if self.seating.lacks_friend:
            return "waiting", None
        pilot = self.pilots.get(self.timeline.mover)
        if self.pause and not (pilot and pilot.rushing):
            return "paused", None
        if pilot and pilot.warming:
            return "warming", None
        under_way = self._started and now >= self._countdown_ends
        if under_way or not self.timeline.driver.realtime or self.automatic:
            return "running", None
        if not self._started:
            return "ready", None
        return "countdown", min(ceil((self._countdown_ends - now) / COUNTDOWN_STEP_SECONDS), COUNTDOWN_STEPS)

    def view(self) -> View:
        return (self._showing and self._showing.view) or self.timeline.driver.view(self.timeline.state)

    def pace(self) -> float:
        """Seconds until the next move is expected."""
        driver, state = self.timeline.driver, self.timeline.state
        if self.automatic:
            return 0 if self.speed == "turbo" else driver.pace(state) / self.speed
        return self._due or (driver.realtime and driver.due_in(state)) or driver.pace(state)

    def advance(self, now: float, explain: bool) -> float | None:
        """Does what is due, and gives the seconds until something next will be."""
        overdue, self._due = self._due == 0, None
        if self.timeline.outcome or self.seating.lacks_friend:
            return None
        if self.playback:
            return self._play_back(now)
        if self.seating.guest and self.timeline.record.finished:
            return None  # Friends can look back on their game, but neither can change it.
        spec = self.seating.agent_at(self.timeline.mover)
        if self._steps:
            spec = spec or (self.seating.member_at(self.seat) or self.seating.host).agent
        return self._fly(spec, now, explain) if spec else self._tick(now, overdue)

    def press(self, key: str, now: float) -> None:
        if self.timeline.driver.realtime:
            self.take_over()
            self._catch_up(now)
        self._tell_driver(key, down=True)

    def lift(self, key: str, now: float) -> bool:
        """Whether anything can have come of it."""
        timed = key in self.timeline.driver.timed_keys
        if timed and self.status(now)[0] == "running":
            self._catch_up(now)
        return self._tell_driver(key, down=False) or timed

    def take_over(self) -> None:
        """A person acts, which ends any wait."""
        if self.playback or self._steps:
            self.dismiss(self.seat)
        self.pause, self.playback, self._started, self._countdown_ends = None, False, True, 0

    def play_by_hand(self, action: Any) -> None:
        self.take_over()
        self.insight = None
        self._play(action, PERSON)

    def hold(self, pause: Pause) -> None:
        self.pause = self.pause if self.pause is Pause.ASKED else pause
        self._clock.stop()
        self.timeline.driver.release_keys()
        if self.playback:
            self.playback, self._showing = False, None
        if self._showing:
            self._showing.stop()

    def resume(self) -> None:
        if self.pause:
            timeline = self.timeline
            self.pause, self._steps = None, 0
            looking_back = timeline.wound_back and timeline.record.finished is not None
            self.playback = looking_back and (self.seating.guest is not None or not self.seating.host.ai)
            self._started = self._started or timeline.index > 0
            self._count_down()

    def change_hands(self, seat: int, gently: bool = True) -> None:
        """The seat has a new controller. A person gets a countdown, or unless `gently` waits for a key."""
        self.dismiss(seat)
        self.playback, self._started = False, gently
        self._clock.stop()
        self.timeline.driver.release_keys()
        self._count_down()

    def dismiss(self, seat: int) -> None:
        """Closes a seat's agent, which is built again if it is still wanted."""
        if pilot := self.pilots.pop(seat, None):
            pilot.close()
        if seat == self.seat:
            self._showing, self.insight, self._steps = None, None, 0

    def seek(self, index: int) -> None:
        self.timeline.driver.release_keys()
        self.timeline.seek(index)
        self.close()
        self.hold(Pause.ASKED)

    def step(self) -> None:
        if self.timeline.wound_back:
            self.close()
            self.timeline.forward()
        elif not self.timeline.outcome:
            self._steps = min(self._steps + 1, _MOST_STEPS)
        self.hold(Pause.ASKED)

    def retire(self) -> None:
        """Lets the agents go, and leaves their last thinking on show."""
        while self.pilots:
            self.pilots.popitem()[1].close()

    def close(self) -> None:
        self.retire()
        self.dismiss(self.seat)
        self.playback = False

    def _count_down(self) -> None:
        self._countdown_ends = monotonic() + COUNTDOWN_STEPS * COUNTDOWN_STEP_SECONDS

    def _tick(self, now: float, overdue: bool) -> float | None:
        timeline = self.timeline
        if self.pause or not self._started or not timeline.driver.realtime:
            return None
        if now < self._countdown_ends:
            return (self._countdown_ends - now) % COUNTDOWN_STEP_SECONDS
        if overdue or not self._clock.is_current(now):  # A key has usually just brought it up to date.
            self._catch_up(now)
        self._due = None if timeline.outcome else timeline.driver.due_in(timeline.state)
        return self._due

    def _catch_up(self, now: float) -> None:
        if (action := self._clock.catch_up(self.timeline, now)) is not None:
            self.play_by_hand(action)

    def _tell_driver(self, key: str, down: bool) -> bool:
        """Whether that made a move."""
        timeline = self.timeline
        action = None if timeline.outcome else timeline.driver.key(timeline.state, key, down)
        if action is not None:
            self.play_by_hand(action)
        return action is not None

    def _fly(self, spec: str, now: float, explain: bool) -> float | None:
        timeline, seat = self.timeline, self.timeline.mover
        watching = self.pause and not self._steps
        if seat not in self.pilots:
            if watching and not (explain and self.seating.member_at(seat)):
                return None
            if watching and now < timeline.arrived + _SCRUB_SECONDS:
                return timeline.arrived + _SCRUB_SECONDS - now
            self.pilots[seat] = Pilot(self._catalogue, timeline, spec, self._play, self._hooks.wake)
        pilot = self.pilots[seat]
        if not pilot.thinking and not pilot.plan:
            if reason := pilot.failure or self._reason_to_stop(pilot):
                self._hooks.failed(seat, reason)
                return 0
            room = self._catalogue.limits.game_moves - timeline.index
            pilot.think(min(BATCH_MOVES, room) if self.speed == "turbo" and not self.pause else 1, explain)
        if not pilot.plan:
            return pilot.look_again_in

        if pilot.plan.thought.insight:
            self.insight = Insight(timeline.index, pilot.plan.thought)
            if self.seating.member_at(seat) and timeline.record.finished is None:
                timeline.record.conduct.advised = True
        if watching:
            return None
        if wait := self._show(pilot.plan.action, now, since=pilot.began):
            return wait
        assert self._showing
        action, self._showing, self._steps = self._showing.action, None, max(self._steps - 1, 0)
        pilot.carry_out(action)
        if not self.seating.agent_at(seat) and seat in self.pilots:  # It had the seat for one step.
            self.pilots.pop(seat).close()
        return 0

    def _reason_to_stop(self, pilot: Pilot) -> str | None:
        timeline = self.timeline
        limit = timeline.rules.idle_limit(timeline.state)
        # Its own moves count, so that it can take over from a person who has dithered.
        if limit and is_stalled(timeline.rules, timeline.state) and pilot.moves >= limit:
            return f"{pilot.spec} was stopped after {limit:,} moves without progress"
        if timeline.index >= self._catalogue.limits.game_moves:
            return f"{pilot.spec} was stopped at the limit of {timeline.index:,} moves in one game"
        return None

    def _play_back(self, now: float) -> float | None:
        timeline = self.timeline
        if wait := self._show(timeline.match.actions[timeline.index], now, since=timeline.arrived):
            return wait
        self._showing = None
        if self.speed == "turbo" and timeline.length > 10 * KEYFRAME_INTERVAL:
            timeline.seek(min((timeline.index // KEYFRAME_INTERVAL + 1) * KEYFRAME_INTERVAL, timeline.length))
        else:
            timeline.forward()
        if not timeline.wound_back:
            self.playback, self.pause = False, Pause.ASKED
        return 0

    def _show(self, action: Any, now: float, since: float) -> float:
        """Keeps a coming move on screen. Gives 0 once it is due."""
        timeline = self.timeline
        seconds = (
            0 if self._steps or self.speed == "turbo" else timeline.driver.pace(timeline.state) / self.speed
        )
        if self._showing is None:
            performance = timeline.driver.perform(timeline.state, action, shown=seconds > 0)
            self._showing = Showing(performance, now - since + self._overrun, seconds or TURBO_SECONDS, now)
            if not seconds and not self._steps:  # However late it is, the batch before it gets its frame.
                return max(since + TURBO_SECONDS - now, _GLIMPSE_SECONDS)
        if seconds:
            wait = self._showing.advance(now, seconds)
            self._overrun = self._showing.overrun
            return wait
        return 0 if self._steps else max(since + TURBO_SECONDS - now, 0)

    def _play(self, action: Any, mover: str) -> None:
        timeline = self.timeline
        own_seat = self.seating.opponent is None or self.seating.member_at(self.seat)
        timeline.play(action, mover)
        conduct = timeline.record.conduct
        if mover == PERSON:
            conduct.by_person = True
        elif own_seat:
            conduct.credit(mover)
        self._hooks.moved()
