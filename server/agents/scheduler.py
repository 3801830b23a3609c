"""Decides whose agent thinks next, when more of them want to than there are cores.

Within a priority it is start-time fair queueing (Goyal, Vin and Cheng, 1996): each seat gets an equal share
of the time, so a quick agent is not held to the rate of a slow one. That alone would stop a game for long
after one hard move, so every other turn goes to the oldest request if that is overdue.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter
from time import monotonic
from typing import NamedTuple

from server import runtime

SLOW_SECONDS = 0.5
"""Longer requests queue apart, since one that has begun cannot be interrupted for a quick one."""
OVERDUE_SECONDS = 2
BUSY_SECONDS = 0.5
"""A watched game that has queued this long shows that there is no time to spare."""
BACKGROUND_REST_SECONDS = 1
"""Between two background requests, while a live game is waiting."""
_POLL_SECONDS = 0.05
_KINDS_REMEMBERED = 1000


class Priority(IntEnum):
    PERSON = 0
    """Somebody can do nothing until it answers: an opponent's move, or a hint."""
    WATCHED = 1
    BACKGROUND = 2
    """Analysis and reviews."""


class _Queue(NamedTuple):
    priority: Priority
    is_slow: bool


@dataclass
class Share:
    """One seat's account with the scheduler."""

    virtual_times: dict[_Queue, float] = field(default_factory=dict)
    """How far it has been served in each queue."""
    waiting_since: float | None = None
    last_wait: float = 0

    @property
    def wait(self) -> float:
        """The seconds that it has waited for this turn, or else waited for its last."""
        return self.last_wait if self.waiting_since is None else monotonic() - self.waiting_since


@dataclass(eq=False)
class _Turn:
    queue: _Queue
    kind: Hashable
    asked: float
    virtual_start: float
    alarm: runtime.Alarm | None = None
    began: float | None = None


class Scheduler:
    def __init__(self, cores: int, clock: Callable[[], float] = monotonic) -> None:
        self._cores, self._clock = cores, clock
        self._waiting: dict[_Queue, list[_Turn]] = {
            _Queue(priority, is_slow): [] for priority in Priority for is_slow in (False, True)
        }
        """The oldest comes first."""
        self._running: set[_Turn] = set()
        self._virtual_times = dict.fromkeys(self._waiting, 0.0)
        self._usual_seconds: dict[Hashable, float] = {}
        self._took_overdue = dict.fromkeys(self._waiting, False)
        self._background_due = 0.0
        self._is_polling = False

    @property
    def is_busy(self) -> bool:
        """Whether any work that a request can do without would keep a person or a watched game waiting."""
        watched = self._waiting[_Queue(Priority.WATCHED, is_slow=False)]
        is_behind = bool(watched) and self._clock() - watched[0].asked > BUSY_SECONDS
        return is_behind or self._has_waiting(Priority.PERSON)

    @contextmanager
    def turn(self, share: Share, priority: Priority, kind: Hashable) -> Iterator[None]:
        """Waits until the block may run. Requests of one `kind` are expected to take about as long."""
        queue = _Queue(priority, self._usual_seconds.get(kind, 0) > SLOW_SECONDS)
        start = max(self._virtual_times[queue], share.virtual_times.get(queue, 0))
        self._waiting[queue].append(turn := _Turn(queue, kind, self._clock(), start))
        share.waiting_since = monotonic()
        self._dispatch()
        while turn.began is None:
            turn.alarm = runtime.Alarm()
            if not self._is_polling:
                self._is_polling = True
                runtime.spawn(self._poll)
            turn.alarm.wait()
        share.last_wait, share.waiting_since = share.wait, None
        try:
            yield
        finally:
            seconds = self._clock() - turn.began
            share.virtual_times[queue] = start + seconds
            self._end(turn, seconds)

    def _end(self, turn: _Turn, seconds: float) -> None:
        self._running.remove(turn)
        usual = self._usual_seconds.pop(turn.kind, seconds)
        self._usual_seconds[turn.kind] = usual + (seconds - usual) / 4
        if len(self._usual_seconds) > _KINDS_REMEMBERED:
            del self._usual_seconds[next(iter(self._usual_seconds))]
        if turn.queue.priority is Priority.BACKGROUND:
            self._background_due = self._clock() + BACKGROUND_REST_SECONDS
        self._dispatch()

    def _dispatch(self) -> None:
        now = self._clock()
        for turn in self._running:
            if turn.began is not None and now - turn.began > SLOW_SECONDS and not turn.queue.is_slow:
                turn.queue = _Queue(turn.queue.priority, is_slow=True)
        running = Counter(turn.queue for turn in self._running)
        for queue, waiting in self._waiting.items():
            while waiting and running[queue] < self._places(queue, running, now):
                waiting.remove(turn := self._next_in(queue, now))
                turn.began = now
                self._running.add(turn)
                running[queue] += 1
                if turn.alarm:
                    turn.alarm.ring()

    def _next_in(self, queue: _Queue, now: float) -> _Turn:
        waiting = self._waiting[queue]
        self._took_overdue[queue] = not self._took_overdue[queue] and now - waiting[0].asked > OVERDUE_SECONDS
        if self._took_overdue[queue]:
            return waiting[0]
        turn = min(waiting, key=attrgetter("virtual_start"))
        self._virtual_times[queue] = turn.virtual_start
        return turn

    def _places(self, queue: _Queue, running: Counter[_Queue], now: float) -> int:
        """Returns how many of a queue's requests may run at once."""
        if queue.priority is Priority.PERSON:
            return max(self._cores, 2)
        people = running[_Queue(Priority.PERSON, False)] + running[_Queue(Priority.PERSON, True)]
        if queue.priority is Priority.WATCHED:
            # One more than the cores, since a quick request spends much of its turn on the way.
            return max(1, self._cores + (not queue.is_slow) - people)
        if people or self._has_waiting(Priority.WATCHED):
            return int(now >= self._background_due)
        return self._cores

    def _has_waiting(self, priority: Priority) -> bool:
        return any(self._waiting[_Queue(priority, is_slow)] for is_slow in (False, True))

    def _poll(self) -> None:
        """Time alone can free a place, as when a request turns out to be slow."""
        while any(self._waiting.values()):
            runtime.sleep(_POLL_SECONDS)
            self._dispatch()
        self._is_polling = False
