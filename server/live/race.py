"""One race: agents' lanes advance move for move, and a person's at their own pace, within one budget."""

from collections.abc import Sequence
from typing import Literal

from games.driver import TICKS_PER_SECOND
from games.match import PERSON
from server import runtime
from server.live.frames import Client, encode
from server.live.lane import Course, Lane
from server.live.runner import now
from server.services import Services
from server.storage.record import new_id

_LAST_CALL_TICKS = 10_000
"""Once the agents are done, a person whose game is over has this long to start another."""
_IDLE_SECONDS = 0.5

Status = Literal["warming", "ready", "running", "paused", "over"]


class Race:
    def __init__(
        self, services: Services, client: Client, course: Course, specs: Sequence[str], endless: bool
    ) -> None:
        terms = course.game.race
        assert terms
        self.speed = 1.0
        self._client = client
        self._input = 0
        self._status: Status = "warming"
        self._rate = (PERSON in specs and terms.person_moves_per_second) or terms.moves_per_second
        self._budget = None if endless else round(terms.moves * self._rate / terms.moves_per_second)
        self._card = encode({"id": new_id(), "lanes": specs, "seed": course.seed, "budget": self._budget})
        self._alarm = runtime.Alarm()
        self._agents_done_at: int | None = None
        self._lanes = [Lane(services, course, spec, self._alarm.ring) for spec in specs]
        self._person = next((lane for lane in self._lanes if lane.spec == PERSON), None)
        self._agents = [lane for lane in self._lanes if lane is not self._person]
        if self._person:
            self._person.allow(self._budget)
        client.frames.start_over()
        runtime.spawn(self._run)

    @property
    def is_over(self) -> bool:
        return self._status == "over"

    def key(self, key: str, down: bool, number: int, stamp: int | None) -> None:
        if self._person and (self._status == "running" or (down and self._status == "ready")):
            self._person.key(key, down, stamp)
            self._become("running")
        self._input = number
        self._alarm.ring()

    def clock(self, stamp: int) -> None:
        if self._person and self._status == "running":
            self._person.clock(stamp)

    def pause(self, on: bool) -> None:
        if on and self._status in ("running", "ready"):
            self._become("paused")
        elif not on and self._status == "paused":
            self._start()
        self._publish()  # Before the reply, at which the page plays on from its latest frame.

    def finish(self, announce: bool = True) -> None:
        """Its runs are stored either way, but a race that is abandoned shows no result."""
        if self._status != "over":
            self._status = "over"
            for lane in self._lanes:
                lane.finish()
            self._alarm.ring()
            if announce:
                self._publish()

    def _start(self) -> None:
        self._become("ready" if self._person else "running")

    def _become(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            self._alarm.ring()
            if self._person:
                self._person.attend(status == "running")

    def _run(self) -> None:
        while self._status != "over":
            racing = [lane for lane in self._agents if not lane.fault and lane.used != self._budget]
            if self._status == "warming" and all(lane.has_move_ready for lane in racing):
                self._start()
            level = min((lane.used for lane in racing), default=0) + (self._status == "running")
            for lane in racing:
                lane.allow(max(level, lane.used), round(TICKS_PER_SECOND / (self._rate * self.speed)))
            if not racing and self._is_person_done():
                self.finish()
            self._publish()
            self._alarm.wait(_IDLE_SECONDS)

    def _is_person_done(self) -> bool:
        person = self._person
        if self._agents_done_at is None or self._status != "running":
            self._agents_done_at = now()
        if person is None or person.used == self._budget:
            return True
        return bool(person.ended_at and now() > max(person.ended_at, self._agents_done_at) + _LAST_CALL_TICKS)

    def _publish(self) -> None:
        merits = [None if lane.fault else lane.best.merit for lane in self._lanes]
        places = [merit and 1 + sum(other > merit for other in merits if other) for merit in merits]
        moves = max(lane.used for lane in self._agents)
        self._client.frames.show(
            {"status": self._status, "moves": moves, "places": places, "input": self._input},
            {"card": self._card} | {f"lane{index}": lane.scene() for index, lane in enumerate(self._lanes)},
        )
