"""Runs one live game in real time: it gives the engine its ticks, and does what the engine asks."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from time import perf_counter
from typing import Protocol

from msgspec import Raw

from ai.player import agent_seed
from games.driver import TICKS_PER_SECOND
from games.engine import display
from games.engine.clock import TURBO_TICKS
from games.engine.events import (
    Answered,
    Ask,
    Attend,
    Command,
    Dismiss,
    Effect,
    Event,
    Failed,
    Key,
    Reseat,
    Watch,
)
from games.engine.live_game import Answer, LiveGame, Request, Running
from games.engine.moves import stop
from games.engine.page_clock import PageClock, timed_step
from games.errors import InputError
from server import runtime
from server.agents.remote import AgentFailed, RemoteAgent
from server.agents.scheduler import Priority
from server.live.frames import Fields, SceneBuilder, describe_timing, encode

_FRAME_TICKS = 16
_THOUGHT_WAIT_TICKS = 8
"""How long a move waits, in the hope of sharing a frame with the thinking that follows it."""
_MID_BATCH_TICKS = 250
"""A frame shows a batch half played only if it takes longer than this."""
_READ_SECONDS = 0.005
_WARMING_TICKS = 150
"""An agent that is ready sooner than this is never said to be warming up."""
_SLOWED_WAIT_TICKS = 100
"""A game is said to be slowed once its agent has queued this long, and for longer than a move is shown."""
_SLOWED_SHOWN_TICKS = 3000

OpenAgent = Callable[[str, int], RemoteAgent]
"""Takes a SPEC and the agent's own seed. Raises InputError."""


def now() -> int:
    return int(perf_counter() * TICKS_PER_SECOND)


class Listener(Protocol):
    """Whoever owns a runner. None of these may wait."""

    def on_step(self, runner: "Runner", effects: Sequence[Effect]) -> None: ...

    def on_frame(self, runner: "Runner") -> None:
        """Its `frame` has changed."""

    def on_print(self, runner: "Runner", request: Request, text: str) -> None:
        """A user's agent printed this while it answered."""


class Runner:
    def __init__(self, live: LiveGame, open_agent: OpenAgent, listener: Listener) -> None:
        self.live = live
        self.scene = SceneBuilder()
        self.frame: Fields = {}
        """The scene that is on show, without its position and its thought."""
        self.stand_ins: list[str | None] = [None] * len(live.seats)
        """By seat, the agent that last moved in place of the chosen one."""
        self.closed = False
        self._open_agent, self._listener = open_agent, listener
        self._agents: dict[int | None, RemoteAgent] = {}
        """By seat. None has the one that works on a hint."""
        self._is_attended = True
        self._clock = PageClock(now())
        self._alarm = runtime.Alarm()
        self._shown_at, self._wake_at = now(), 0.0
        self._slowed_until = 0
        self._describe(self._shown_at)
        runtime.spawn(self._run)

    def send(self, event: Event, stamp: int | None = None) -> None:
        """Applies an event now, or at the time on the player's page. Raises InputError if it is refused."""
        if self.closed:
            return
        before = self.live
        self.live, self._clock, effects = timed_step(before, self._clock, event, now(), stamp)
        if self.live is before and stamp is None and isinstance(event, Key) and not event.down:
            return  # As after most keys that come up.
        for effect in effects:
            if isinstance(effect, Dismiss):
                self._dismiss(effect.seat)
            elif isinstance(effect, Ask):
                runtime.spawn(self._ask, effect.request)
        self._listener.on_step(self, effects)
        if not self.closed:
            self._show_and_schedule(max(now(), self._clock.tick), at_once=isinstance(event, Command))

    def attend(self, is_attended: bool, explain: bool) -> None:
        """Says whether anybody is there to play, and whether anybody can see an agent's thinking."""
        if explain != self.live.explain:
            self.send(Watch(explain))
        if is_attended != self._is_attended:
            self._is_attended = is_attended
            self.send(Attend(is_attended))

    def encode_scene(self, **more: object) -> Raw:
        """Returns the frame with its position, for a page that shows several games."""
        return encode({**self.frame, "position": self.scene.position, **more})

    def renew_agents(self, is_outdated: Callable[[RemoteAgent], bool]) -> None:
        for seat, agent in list(self._agents.items()):
            if seat is not None and is_outdated(agent):
                self.send(Reseat(seat, self.live.seats[seat]))

    def close(self) -> None:
        self.closed = True
        self._describe(now())
        self._alarm.ring()
        self.close_agents()

    def close_agents(self) -> None:
        while self._agents:
            self._agents.popitem()[1].close()

    def _dismiss(self, seat: int | None) -> None:
        if agent := self._agents.pop(seat, None):
            agent.close()
        if seat is not None:
            self.stand_ins[seat] = None

    def _run(self) -> None:
        while not self.closed:
            if now() >= self._wake_at:
                try:
                    self._tick()
                except Exception:
                    runtime.log.exception("A game of %s failed", self.live.match.rules.name)
                    self.live = stop(self.live, now(), "The server failed; its terminal has the details")
                    self.send(Event())
            wait = self._wake_at / TICKS_PER_SECOND - perf_counter()
            self._alarm.wait(None if wait == inf else wait)

    def _tick(self) -> None:
        def play_batch() -> Iterator[None]:
            while isinstance(self.live.next_move, Answer) and not self.closed:
                self.send(Event())
                yield

        if isinstance(self.live.next_move, Answer):
            runtime.in_slices(play_batch())
        else:
            # If it was the server that stalled, the page's stamps are waiting to be read.
            if self._clock.is_timing(self.live) or self._clock.seats:
                runtime.sleep(_READ_SECONDS)
            self.send(Event())

    def _show_and_schedule(self, tick: int, at_once: bool) -> None:
        live, request = self.live, self.live.next_move
        wakes = [self._clock.next_wake(live, tick)]
        if isinstance(request, Request) and tick < request.tick + _WARMING_TICKS:
            wakes.append(request.tick + _WARMING_TICKS)
        if at_once or tick >= (show_at := self._next_frame()):
            self._shown_at = tick
            self._describe(tick)
            self._listener.on_frame(self)
        else:
            wakes.append(show_at)
        if self.frame["status"] == "warming":
            wakes.append(tick + _WARMING_TICKS)
        elif isinstance(request, Request) and "slowed" not in self.frame:
            wakes.append(tick + _SLOWED_SHOWN_TICKS // 3)
        earlier, self._wake_at = self._wake_at, min((wake for wake in wakes if wake is not None), default=inf)
        if self._wake_at < earlier:
            self._alarm.ring()

    def _next_frame(self) -> int:
        """Returns the tick until which to put off a frame that no person's input is waiting for."""
        live, coming = self.live, self.live.next_move
        if not live.is_automatic:
            return 0
        if live.tempo == "turbo" and isinstance(coming, Request | Answer):
            return self._shown_at + (_MID_BATCH_TICKS if isinstance(coming, Answer) else 2 * TURBO_TICKS)
        if display.pace(live) < 2 * _FRAME_TICKS:
            return self._shown_at + _FRAME_TICKS
        return coming.tick + _THOUGHT_WAIT_TICKS if isinstance(coming, Request) else 0

    def _describe(self, tick: int) -> None:
        live, request = self.live, self.live.next_move
        self.frame = self.scene.fields(live, tick)
        self.frame |= describe_timing(live, self._clock)
        if any(self.stand_ins):
            self.frame["stand_ins"] = list(self.stand_ins)
        if isinstance(request, Request) and tick >= request.tick + _WARMING_TICKS:
            agent = self._agents.get(request.seat)
            is_ready = (agent and agent.ready) or self.stand_ins[request.seat]
            if self.frame["status"] == "running" and not is_ready and not live.other:
                self.frame["status"] = "warming"
        if isinstance(request, Request):
            self._note_wait(self._agents.get(request.seat), tick)
        if tick < self._slowed_until and live.is_automatic and self.frame["status"] == "running":
            self.frame["slowed"] = True

    def _note_wait(self, agent: RemoteAgent | None, tick: int) -> None:
        waited = agent.share.wait * TICKS_PER_SECOND if agent else 0
        if waited > _SLOWED_WAIT_TICKS and waited > display.pace(self.live):
            self._slowed_until = tick + _SLOWED_SHOWN_TICKS

    def _ask(self, request: Request) -> None:
        """Waits for an agent's answer, in a green thread of its own."""
        match, key = self.live.match, None if request.hint_for else request.seat
        try:
            if key not in self._agents and self._is_wanted(request):
                agent = self._open_agent(request.agent, agent_seed(match.seed, request.seat))
                if self._is_wanted(request):  # Opening one can wait for the folder of agents to be read.
                    self._agents[key] = agent
            if not self._is_wanted(request):
                return
            agent, is_opponent = self._agents[key], _is_persons_opponent(self.live, request)
            is_awaited = is_opponent or request.hint_for or not isinstance(self.live.phase, Running)
            agent.priority = Priority.PERSON if is_awaited and self._is_attended else Priority.WATCHED
            thought = agent.play(
                request.state,
                explain=request.explain,
                game_seed=match.seed,
                moves=request.moves,
                follows=request.follows,
                may_skip_insight=is_opponent,
                past=lambda: (match.start, match.actions),
            )
            printed = thought.printed
            answer = Answer(tuple(thought.actions), *thought[1:4], agent.chosen.pace)
            reply: Event = Answered(request.id, answer)
            if key is not None and self._is_wanted(request):
                self._note_wait(agent, now())
                self.stand_ins[key] = None if answer.agent == request.agent else answer.agent
        except (AgentFailed, InputError) as error:
            printed, reply = getattr(error, "printed", ""), Failed(request.id, str(error))
        except Exception:
            runtime.log.exception("Asking %s failed", request.agent)
            printed, reply = "", Failed(request.id, f"{request.agent} gave an answer that cannot be used")
        if printed:
            self._listener.on_print(self, request, printed)
        self.send(reply)

    def _is_wanted(self, request: Request) -> bool:
        return not self.closed and any(request is each for each in self.live.requests)


def _is_persons_opponent(live: LiveGame, request: Request) -> bool:
    by_hand = [seat.person and not seat.ai for seat in live.seats]
    return not request.hint_for and not by_hand[request.seat] and any(by_hand)
