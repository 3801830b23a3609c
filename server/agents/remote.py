"""A seat's agent, which lives in a worker. Each call blocks only the green thread that makes it."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from threading import Semaphore
from time import monotonic
from typing import Any, NamedTuple, Self

from msgspec import Raw

from ai.registry import package_of
from ai.review.judgement import Judgement
from ai.runtime.compiled import forget_kernels, has_kernels
from ai.runtime.session import Answer
from games.driver import TICKS_PER_SECOND
from games.errors import InputError
from games.registry import find_game
from games.registry import rules as rules_of
from games.rules import State
from server import runtime
from server.agents.catalogue import Catalogue, ChosenAgent
from server.agents.process import Channel, Worker, WorkerError, WorkerLost
from server.agents.scheduler import Priority, Share

__all__ = ["AgentFailed", "RemoteAgent", "Thought"]

_TRIES = 3
_LOAD_WAIT_SECONDS = 0.4
"""How long an agent whose kernels are in the cache has to load them before a stand-in moves."""
_MAX_LOGGED_CHARACTERS = 20_000


class AgentFailed(Exception):
    """The agent cannot move. The message says why, and is fit to show."""

    def __init__(self, message: str, printed: str = "") -> None:
        super().__init__(message)
        self.printed = printed
        """An outside agent's last output, and its traceback."""


class Thought(NamedTuple):
    actions: list[Any]
    """As JSON. Check each with `rules.legal_action` before playing it."""
    mover: str
    """The SPEC of whoever really chose them."""
    insight: Raw | None = None
    """For the last action, without its tree."""
    tree: Raw | None = None
    printed: str = ""


class RemoteAgent:
    """Costs nothing until its first call. If its worker dies, it is built again in another.

    With `stand_in`, the game's `STAND_IN` moves until the agent's kernels are compiled and loaded.
    With `background`, its kernels are not compiled ahead of those that a person is waiting for.
    With `low_priority`, it thinks in a worker that gives way to every live game.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        chosen: ChosenAgent,
        seed: int,
        *,
        stand_in: bool = False,
        background: bool = False,
        low_priority: bool = False,
    ) -> None:
        self.chosen = chosen
        self.ready = False
        """False while it warms up, even if a stand-in is moving."""
        self.priority = Priority.BACKGROUND if low_priority else Priority.WATCHED
        self.share = Share()
        self._catalogue, self._seed, self._background = catalogue, seed, background
        self._low_priority = low_priority
        self._rules = rules_of(chosen.game)
        self._is_outside = chosen.entrant.kind != "built-in"
        self._has_kernels = not self._is_outside and has_kernels(chosen.game, chosen.name)
        self._stand_in_spec = getattr(package_of(chosen.game), "STAND_IN", None) if stand_in else None
        self._stand_in: RemoteAgent | None = None
        self._stand_in_due = 0.0
        self._channel: Channel | None = None
        self._preparing = runtime.new_lock()
        self._has_position = self._is_service = self._closed = False
        self._failure: AgentFailed | None = None
        self._logged_characters = 0

    def prepare(self) -> None:
        """Builds the agent itself, unless that is done. Raises AgentFailed."""
        with self._preparing:
            if self._failure:
                raise self._failure
            if self.ready:
                return
            try:
                try:
                    self._begin()
                except WorkerLost:
                    if self._has_kernels and not self._closed:  # A damaged entry can crash its loader.
                        runtime.off_hub(forget_kernels, self.chosen.game)
                    self._begin()
            except (WorkerError, InputError, AgentFailed) as error:
                raise self._fail("could not start", error) from None

    def play(
        self,
        state: State,
        *,
        explain: bool = False,
        game_seed: int | None = None,
        moves: int = 1,
        seconds: float = 0.03,
        follows: bool = False,
        may_skip_insight: bool = False,
        past: Callable[[], tuple[Any, Sequence[Any]]] | None = None,
    ) -> Thought:
        """Returns up to `moves` moves in a row, made in about `seconds`. Raises AgentFailed.

        The worker needs `game_seed` for that, and keeps it from the agent. `follows` says that `state` is
        where its last moves led, so that no position need be sent. `past` returns the game's first state and
        the actions since, and is called only for a bot that keeps its own board. With `may_skip_insight`,
        the work of explaining is saved while others wait for their turn.
        """
        if stand_in := self._current_stand_in():
            try:
                return self._ask_stand_in(stand_in, state, explain)
            except AgentFailed as failed:
                raise self._failure or failed from None  # The agent's own failure stops its stand-in.
        request = {"game_seed": game_seed, "moves": moves, "seconds": seconds, "explain": explain}
        follows = follows and game_seed is not None
        answer = self._ask("play", state, follows, may_skip_insight, past=past is not None, **request)
        if answer.needs_past and past:
            start, actions = past()
            told = self._rules.position(start), [self._rules.action_to_json(action) for action in actions]
            answer = self._ask("play", state, False, may_skip_insight, past=told, **request)
        self._has_position = True
        return Thought(
            answer.actions, self.chosen.spec, answer.insight or None, answer.tree or None, answer.printed
        )

    def judge(self, state: State, played: object) -> Judgement | None:
        """Returns what the agent itself makes of a move that was played. Raises AgentFailed."""
        return self._ask("judge", state, False, played=self._rules.action_to_json(played)).judgement

    def play_on(self, state: State, game_seed: int, moves: int) -> Any:
        """Returns the state after about a second of its moves. Raises AgentFailed."""
        answer = self._ask("play_on", state, False, game_seed=game_seed, moves=moves, seconds=1)
        return self._rules.parse(answer.position)

    def close(self) -> None:
        """Ends the agent without waiting. A call in progress raises AgentFailed."""
        self._closed = True
        for part in (self._channel, self._stand_in):
            if part:
                part.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _current_stand_in(self) -> "RemoteAgent | None":
        """Returns whoever is to move in the agent's place, and has the agent prepare meanwhile."""
        catalogue, game, name = self._catalogue, self.chosen.game, self.chosen.name
        spec = self._stand_in_spec if self._has_kernels and not (self.ready or self._closed) else None
        if spec and not self._stand_in and not catalogue.pool.has_prepared(game, name):
            self._stand_in = RemoteAgent(catalogue, catalogue.choose(game, spec), self._seed)
            runtime.spawn(self._prepare_meanwhile)
            until = monotonic() + (0 if catalogue.compiler.is_pending(game, name) else _LOAD_WAIT_SECONDS)
            while monotonic() < until and not (self.ready or self._closed):
                runtime.sleep(0.01)
        if self._stand_in and (self.ready or self._closed):
            self._stand_in.close()
            self._stand_in = None
        return self._stand_in

    def _ask_stand_in(self, stand_in: "RemoteAgent", state: Any, explain: bool) -> Thought:
        """Holds it to normal speed, so that in turbo it leaves the game to the real agent."""
        stand_in.priority, stand_in.share = self.priority, self.share
        runtime.sleep(max(self._stand_in_due - monotonic(), 0))
        pace = find_game(self.chosen.game).driver(self._rules).pace(state)
        self._stand_in_due = monotonic() + pace / TICKS_PER_SECOND
        if state.moves:
            return stand_in.play(state, explain=explain)
        lock, thoughts = _opening_thoughts(self.chosen.game, state, explain)
        with lock:
            if not thoughts:
                thoughts.append(stand_in.play(state, explain=explain))
        return thoughts[0]

    def _prepare_meanwhile(self) -> None:
        with suppress(AgentFailed):  # The next move raises it.
            self.prepare()

    def _begin(self) -> None:
        game, name = self.chosen.game, self.chosen.name
        if self._has_kernels:
            self._catalogue.compiler.wait(game, name, not self._background, lambda: not self._closed)
        if self._closed:
            raise WorkerError("it was stopped")
        if self._has_kernels and (game, name) not in (worker := self._choose_worker()).prepared:
            with worker.loading:  # It takes no turn, since every game that waits for it would lose its own.
                if (game, name) not in worker.prepared:
                    self._begin_in(worker)
                    return
        with self._turn("begin"):
            self._begin_in(self._choose_worker())

    def _choose_worker(self) -> Worker:
        pool = self._catalogue.pool
        if self._low_priority:
            return pool.for_background(self._has_kernels)
        if self._has_kernels:
            return pool.for_compiled(self.chosen.game)
        return pool.for_outside() if self._is_outside else pool.for_plain()

    def _begin_in(self, worker: Worker) -> None:
        game, name, limits = self.chosen.game, self.chosen.name, self._catalogue.limits
        if not self._closed:
            self._channel = worker.open(limits.move_seconds)
        if self._closed:
            raise WorkerError("it was stopped")
        begun = self._call(
            "begin",
            limits.warm_up_seconds,
            game=game,
            entrant=self.chosen.entrant.model_dump(),
            seed=self._seed,
            move_seconds=limits.own_move_seconds,
            load_seconds=limits.own_warm_up_seconds,
        )
        worker.prepared.add((game, name))
        self.ready, self._has_position, self._is_service = True, False, begun.is_service

    def _turn(self, request: str) -> AbstractContextManager[None]:
        """A service takes none, since it thinks elsewhere. Nor does a user's file to load, which may hang."""
        if self._is_service or (self._is_outside and request == "begin"):
            return nullcontext()
        kind = request, self.chosen.game, self.chosen.spec
        return self._catalogue.pool.scheduler.turn(self.share, self.priority, kind)

    def _ask(
        self, request: str, state: State, follows: bool, may_skip_insight: bool = False, **arguments: object
    ) -> Answer:
        # The worker itself holds an outside agent to its limits.
        limits, tries = self._catalogue.limits, _TRIES
        deadline = limits.warm_up_seconds if self._is_outside else limits.move_seconds
        while True:
            self.prepare()
            position = None if follows and self._has_position else self._rules.position(state)
            try:
                with self._turn(request):
                    if may_skip_insight and self._catalogue.pool.scheduler.is_busy:
                        arguments["explain"] = False
                    return self._call(request, deadline, position=position, **arguments)
            except (WorkerError, InputError, AgentFailed) as error:
                tries -= 1
                if self._closed or not tries or not isinstance(error, WorkerLost):
                    raise self._fail("failed", error) from None
                self.ready = False

    def _call(self, request: str, deadline: float, **arguments: object) -> Answer:
        assert self._channel
        answer = self._channel.call_for(Answer, request, deadline, **arguments)
        self._log(answer.printed)
        if answer.fault is None:
            return answer
        runtime.log.warning("%s", answer.traceback.rstrip() or answer.fault)
        if not self._is_outside:
            raise AgentFailed(answer.fault)
        # Visitors have no need to know where on the server an agent's file lies.
        folder = f"{Path(self.chosen.entrant.source).parent}{os.sep}"
        raise AgentFailed(
            answer.fault.replace(folder, ""), answer.printed + answer.traceback.replace(folder, "")
        )

    def _fail(self, doing: str, error: Exception) -> AgentFailed:
        self.close()
        self._failure = AgentFailed(f"{self.chosen.name} {doing}: {error}", getattr(error, "printed", ""))
        return self._failure

    def _log(self, printed: str) -> None:
        if printed and self._logged_characters < _MAX_LOGGED_CHARACTERS:
            self._logged_characters += len(printed)
            is_last = self._logged_characters >= _MAX_LOGGED_CHARACTERS
            note = "\n[The rest of what it prints in this game is left out here.]" if is_last else ""
            runtime.log.warning("%s%s", printed.rstrip(), note)


@lru_cache(maxsize=64)
def _opening_thoughts(game: str, state: State, explain: bool) -> tuple[Semaphore, list[Thought]]:
    """Returns where a stand-in's first move is shared, since a whole class may start from one empty board."""
    return runtime.new_lock(), []
