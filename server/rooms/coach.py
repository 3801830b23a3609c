"""Hints and reviews, both from a fresh champion."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any

from ai.player import agent_seed
from games.linear import PERSON, Match
from server import runtime
from server.agents.catalogue import Catalogue
from server.agents.remote import AgentFailed, RemoteAgent
from server.rooms.conductor import Conductor, Insight
from server.rooms.seating import CHAMPION
from server.rooms.timeline import Timeline
from server.sockets.client import Client

REVIEWED_MOVES = 600
"""Of a longer game, the last third of these are its last moves, and the rest are spread evenly."""
MISTAKES_LISTED = 8
_PROGRESS_SECONDS = 0.2


class Coach:
    """Works on one hint and one review for each person at most. The next move cancels them."""

    def __init__(self, catalogue: Catalogue, refresh: Callable[[], None]) -> None:
        self._catalogue, self._refresh = catalogue, refresh
        self.busy: dict[object, RemoteAgent] = {}

    def hint(self, conductor: Conductor, client: Client) -> None:
        timeline = conductor.timeline
        state, situation = timeline.state, timeline.driver.situation(timeline.state)

        def work(agent: RemoteAgent) -> None:
            thought = agent.play(situation, explain=True)
            if timeline.state is state and not conductor.automatic:
                conductor.insight = Insight(timeline.index, thought)
                self._refresh()

        self._start("hint", timeline, work, lambda error: client.emit("refused", {"error": error}))

    def review(self, timeline: Timeline, seat: int, client: Client) -> None:
        def work(agent: RemoteAgent) -> None:
            client.emit("review", {"progress": 0})
            client.emit("review", _review(agent, timeline.match, seat, client))

        self._start(seat, timeline, work, lambda error: client.emit("review", {"error": error}))

    def stop(self) -> None:
        while self.busy:
            self.busy.popitem()[1].close()

    def _start(
        self,
        job: object,
        timeline: Timeline,
        work: Callable[[RemoteAgent], None],
        fail: Callable[[str], None],
    ) -> None:
        def run() -> None:
            with agent:
                try:
                    work(agent)
                except AgentFailed as error:
                    if self.busy.get(job) is agent:
                        fail(str(error))
            if self.busy.get(job) is agent:
                del self.busy[job]

        if job in self.busy:
            self.busy[job].close()
        chosen = self._catalogue.choose(timeline.game.name, CHAMPION)
        agent = self.busy[job] = RemoteAgent(self._catalogue, chosen, agent_seed(timeline.match.seed))
        runtime.spawn(run)


def _review(agent: RemoteAgent, match: Match[Any, Any], seat: int, client: Client) -> dict[str, Any]:
    rules, turns = match.rules, _turns(match, seat)
    standing, mistakes, unit, reported = [], [], None, monotonic()
    for done, (index, state, action) in enumerate(turns):
        verdict: dict[str, Any] = {**agent.judge(state, action)}
        if verdict:
            unit = verdict.pop("unit") or unit
            standing.append([index, verdict.pop("standing")])
        if verdict.get("cost"):
            mistakes.append(({**verdict, "index": index, "played": rules.action_to_json(action)}, state))
        if monotonic() > reported + _PROGRESS_SECONDS:
            reported = monotonic()
            client.emit("review", {"progress": round(done / len(turns), 3)})
    mistakes.sort(key=lambda mistake: -mistake[0]["cost"])
    worst = [{**verdict, "position": rules.position(state)} for verdict, state in mistakes[:MISTAKES_LISTED]]
    return {"progress": 1, "unit": unit, "standing": standing, "mistakes": worst}


def _turns(match: Match[Any, Any], seat: int) -> list[tuple[int, Any, Any]]:
    """The moves to judge: the person's own, or the agents' if the person made none."""
    actions = list(match.actions)
    by_hand = [index for index, mover in enumerate(match.movers) if mover == PERSON]
    turns = []

    def collect() -> Iterator[None]:
        for index in sample_of(by_hand or range(len(actions))):
            if index < len(match.actions) and match.rules.mover(state := match.state_at(index)) == seat:
                turns.append((index, state, actions[index]))
            yield

    runtime.in_slices(collect())
    return turns


def sample_of(indexes: Sequence[int]) -> Sequence[int]:
    if len(indexes) <= REVIEWED_MOVES:
        return indexes
    last = REVIEWED_MOVES // 3
    spread, early = REVIEWED_MOVES - last, len(indexes) - last
    return [*(indexes[step * early // spread] for step in range(spread)), *indexes[early:]]
