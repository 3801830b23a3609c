"""An agent as a seat's controller. It thinks in a green thread of its own, which waits on a worker."""

from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any, NamedTuple

from ai.player import agent_seed
from games.errors import InputError
from server import runtime
from server.agents.catalogue import Catalogue
from server.agents.remote import AgentFailed, RemoteAgent, Thought
from server.rooms.timeline import Timeline

BATCH_MOVES = 2000
BATCH_SECONDS = 0.03
_RUSH_SECONDS = 0.3
_WARMING_SECONDS = 0.15
"""An agent that is ready sooner than this is never said to be warming up."""


class Plan(NamedTuple):
    """A move that is decided and checked, but not yet played."""

    action: Any
    thought: Thought
    exact: bool
    """Whether it was made for the state itself, rather than for a situation that the driver made of it."""


class Pilot:
    """Whoever changes the timeline behind its back closes it, so no outdated move can land."""

    def __init__(
        self,
        catalogue: Catalogue,
        timeline: Timeline,
        spec: str,
        play: Callable[[Any, str], None],
        wake: Callable[[], None],
    ) -> None:
        self.spec = spec
        self.plan: Plan | None = None
        self.failure: str | None = None
        self.thinking = False
        self.moves = 0
        self.agent: RemoteAgent | None = None
        self._catalogue, self._timeline, self._play, self._wake = catalogue, timeline, play, wake
        self._seed = agent_seed(timeline.match.seed, timeline.mover)
        self._followed: Any = None
        """The state that its worker has reached too."""
        self.began = 0.0
        self._batch = 1
        self._explain = self._applying = self._closed = False
        self._alarm = runtime.Alarm()
        runtime.spawn(self._run)

    @property
    def warming(self) -> bool:
        cold = self.thinking and not (self.agent and self.agent.ready)
        return cold and monotonic() > self.began + _WARMING_SECONDS

    @property
    def rushing(self) -> bool:
        """Whether a batch of moves is about to land. Dropping it would put the agent out of step."""
        batching = self.thinking and self._batch > 1
        return self._applying or (batching and monotonic() < self.began + _RUSH_SECONDS)

    @property
    def look_again_in(self) -> float | None:
        """When `warming` or `rushing` may change by itself."""
        if self.thinking:
            spent = monotonic() - self.began
            for seconds in (_WARMING_SECONDS, _RUSH_SECONDS):
                if spent < seconds:
                    return seconds - spent
        return None

    def think(self, batch: int, explain: bool) -> None:
        """Plays all but the last of up to `batch` moves, and makes that one its plan."""
        self.thinking, self._batch, self._explain, self.began = True, batch, explain, monotonic()
        self._alarm.ring()

    def carry_out(self, action: Any) -> None:
        """Plays its plan, in the form that the driver gave it."""
        plan, self.plan = self.plan, None
        self.moves += 1
        self._play(action, self.spec)
        self._followed = self._timeline.state if plan and plan.exact and plan.action == action else None

    def close(self) -> None:
        self._closed = True
        if self.agent:
            self.agent.close()
        self._alarm.ring()

    def _run(self) -> None:
        while not self._closed:
            if self.thinking:
                self._think()
            self._alarm.wait()

    def _think(self) -> None:
        try:
            if self.agent is None:
                chosen = self._catalogue.choose(self._timeline.game.name, self.spec)
                self.agent = RemoteAgent(self._catalogue, chosen, self._seed)
            if not (self._closed or self.agent.ready):
                self.agent.prepare()
                self._wake()  # Its first move may be slow, but that is no longer warming up.
            if not self._closed:
                self._decide(self.agent)
        except (AgentFailed, InputError) as error:
            self.failure = str(error)
        except Exception:
            self.failure = f"{self.spec} gave an answer that the server could not use"
            raise
        finally:
            self.thinking = self._applying = False
            self._wake()

    def _decide(self, agent: RemoteAgent) -> None:
        timeline = self._timeline
        situation = timeline.driver.situation(timeline.state)
        exact = situation == timeline.state
        follows = exact and timeline.state is self._followed
        # The first move comes alone, so that no batch can land long after a pause.
        thought = agent.play(
            situation,
            game_seed=timeline.match.seed,
            moves=self._batch if follows else 1,
            seconds=BATCH_SECONDS,
            explain=self._explain,
            follows=follows,
        )
        *early, last = thought.actions
        if early:
            self._applying = True
            runtime.in_slices(self._apply(early))
            situation = timeline.state
        if not self._closed:
            self.plan = Plan(timeline.rules.legal_action(situation, last), thought, exact)

    def _apply(self, actions: list[Any]) -> Iterator[None]:
        timeline = self._timeline
        for action in actions:
            if self._closed:
                return
            self.moves += 1
            self._play(timeline.rules.legal_action(timeline.state, action), self.spec)
            yield
