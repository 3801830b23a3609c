"""One race: agents' lanes advance move for move, and a person's at their own pace."""

from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any

from ai.player import agent_seed
from server import runtime
from server.agents.catalogue import Catalogue, ChosenAgent
from server.agents.remote import RemoteAgent
from server.quick_json import encode
from server.race.lanes import AgentLane, Course, Lane, PersonLane
from server.rooms.controls import check_key
from server.sockets.audience import Audience

NAMESPACE = "/race"

_REHEARSAL_SHARE = 0.75
"""How much of a move's time goes on showing its keys."""
_MAX_LAG_SECONDS = 0.1
"""A race that fell further behind than this does not rush to catch up."""


class Heat:
    def __init__(
        self,
        catalogue: Catalogue,
        course: Course,
        entrants: Sequence[ChosenAgent | None],
        handling: Mapping[str, Any],
        endless: bool,
    ) -> None:
        """An entrant of None is the person."""
        assert course.game.race
        self._game = course.game
        self.status = "warming"
        self.speed = 1.0
        self._rate = course.game.race.moves_per_second
        self._budget = float("inf") if endless else course.game.race.moves
        self.audience = Audience(NAMESPACE)
        self._agents_alarm, self._person_alarm = runtime.Alarm(), runtime.Alarm()
        self._moves = 0
        self._shown: object = None

        person = self.person = PersonLane(course, handling, self._budget) if None in entrants else None
        self._agents = [
            AgentLane(
                course,
                RemoteAgent(catalogue, chosen, agent_seed(course.seed)),
                self._rate,
                self._agents_alarm,
            )
            for chosen in entrants
            if chosen
        ]
        agents = iter(self._agents)
        self._lanes: list[Lane] = [person if person and not chosen else next(agents) for chosen in entrants]
        names = [lane.name for lane in self._lanes]
        self._card = encode(
            {"lanes": names, "seed": course.seed, "budget": None if endless else self._budget}
        )
        runtime.spawn(self._run_agents)
        if person:
            runtime.spawn(self._run_person, person)

    def key(self, key: str, down: bool) -> None:
        check_key(self._game, key)
        if self.person and down and self.status == "ready":
            self._become("running")
        if self.person and self.status == "running":
            self.person.key(key, down)
            self._person_alarm.ring()
            self._publish()

    def pause(self, on: bool) -> None:
        if on and self.status in ("running", "ready"):
            self._become("paused")
        elif not on and self.status == "paused":
            self._start()

    def finish(self) -> None:
        for lane in self._agents:
            lane.close()
        self._become("over")

    def abandon(self) -> None:
        """Ends it without a result."""
        for client in list(self.audience):
            self.audience.remove(client)
        self.finish()

    def _start(self) -> None:
        self._become("ready" if self.person else "running")

    def _become(self, status: str) -> None:
        self.status = status
        if self.person:
            self.person.let_go()
        self._agents_alarm.ring()
        self._person_alarm.ring()
        self._publish()

    def _run_agents(self) -> None:
        began = monotonic()
        while self.status != "over":
            self._publish()
            racing = [lane for lane in self._agents if not lane.fault]
            all_ready = all(lane.steps for lane in racing)
            if not racing or self._moves >= self._budget:
                self.finish()
            elif self.status == "warming" and all_ready:
                self._start()
            elif self.status != "running" or not all_ready:
                self._agents_alarm.wait()
            else:
                began = self._move_together(racing, max(began, monotonic() - _MAX_LAG_SECONDS))

    def _move_together(self, racing: list[AgentLane], began: float) -> float:
        """Gives the time at which this move ended and the next begins."""
        pace = 1 / (self._rate * self.speed)
        views = max(len(lane.steps[0].views) for lane in racing)
        for view in range(views):
            runtime.sleep(max(0, began + pace * _REHEARSAL_SHARE * (view + 1) / views - monotonic()))
            for lane in self._still(racing):
                lane.rehearse(view / views)
            self._publish()
        runtime.sleep(max(0, began + pace - monotonic()))
        for lane in self._still(racing):
            lane.take_step(pace)
        self._moves = max(lane.moves for lane in racing)
        return began + pace

    def _still(self, racing: list[AgentLane]) -> list[AgentLane]:
        """While the clock slept, the race may have stopped or an agent failed."""
        return [lane for lane in racing if not lane.fault] if self.status == "running" else []

    def _run_person(self, person: PersonLane) -> None:
        while self.status != "over":
            if self.status == "running":
                person.tick()
                self._publish()
            self._person_alarm.wait(person.due_in() if self.status == "running" else None)

    def _publish(self) -> None:
        lanes = {f"lane{index}": lane.encoded() for index, lane in enumerate(self._lanes)}
        if (self.status, lanes) != self._shown:
            self._shown = self.status, lanes
            places = [1 + sum(other.merit > lane.merit for other in self._lanes) for lane in self._lanes]
            frame = {"status": self.status, "moves": self._moves, "places": places}
            self.audience.publish(frame, card=self._card, **lanes)
