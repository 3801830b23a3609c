"""One seat in a worker, as the server's requests reach it."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from time import perf_counter
from typing import Any

from msgspec import Raw, Struct
from msgspec.json import encode

from ai.registry import PACKAGES, agents_of
from ai.review.judgement import Judgement, judge
from ai.runtime import outside
from ai.runtime.compiled import has_kernels, note_compiled
from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault
from ai.runtime.seat import Seat, open_seat
from games.match import advance, opening
from games.registry import rules as rules_of
from games.rules import Position, is_stalled

_CROWD = 4 * (os.cpu_count() or 1)
"""More than the server lets think at once, unless many requests turn out to be slow."""
_CROWDED_NICENESS = 15
_NOTHING = Raw()

_loading = threading.Lock()
"""Numba's settings are global, so one agent loads its kernels at a time."""
_loaded: set[tuple[str, str]] = set()
_in_kernels: set["Session"] = set()


class Answer(Struct, omit_defaults=True):
    actions: list[object] = []
    insight: Raw = _NOTHING
    """Already encoded, since the server only passes it on."""
    tree: Raw = _NOTHING
    """Apart, since it is large and wanted only in a pause."""
    judgement: Judgement | None = None
    position: Position | None = None
    description: dict[str, Any] = {}
    printed: str = ""
    fault: str | None = None
    traceback: str = ""
    needs_past: bool = False
    """The request is to be made again, with the game so far."""
    is_service: bool = False
    """The agent that has begun answers at a URL."""


class _Cancelled(BaseException):
    """The server no longer wants the answer."""


class _NeedsPast(Exception):
    pass


class Session:
    _seat: Seat | None = None

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._thinker: int | None = None
        self._cancelled = False

    def warm_up(self) -> None:
        """Imports each game's agents and builds what reads its positions, ahead of the first move."""
        for game in PACKAGES:
            agents_of(game)
            rules = rules_of(game)
            rules.parse(rules.position(opening(rules, 0)))

    def describe(self, entrant: dict[str, Any], seconds: float) -> Answer:
        try:
            return Answer(description=outside.describe(Entrant(**entrant), None, seconds).model_dump())
        except AgentFault as failed:
            return Answer(fault=failed.fault.message, traceback=failed.fault.traceback)

    def begin(self, game: str, entrant: dict[str, Any], seed: int, **limits: float) -> Answer:
        agent = Entrant(**entrant)
        self._rules = rules_of(game)
        self._seat = open_seat(self._rules, agent, **limits)
        self._has_kernels = agent.kind == "built-in" and has_kernels(game, agent.source)
        try:
            if agent.kind != "built-in":
                with self._thinking():
                    self._seat.begin(seed)
            else:  # It is not to be cancelled, since it may be halfway through loading what others share.
                with _loading if self._has_kernels and (game, agent.source) not in _loaded else nullcontext():
                    self._seat.begin(seed)
                _loaded.add((game, agent.source))
                note_compiled(game, agent.source)
        except AgentFault as failed:
            return self._failure(failed)
        return Answer(is_service=isinstance(self._seat, outside.OutsideSeat) and self._seat.is_service)

    def play(
        self,
        position: object,
        game_seed: int | None,
        moves: int,
        seconds: float,
        explain: bool,
        past: tuple[object, list[object]] | bool,
    ) -> Answer:
        """Returns up to `moves` moves, made in about `seconds`, with the insight behind the last.

        Given the game's seed, it follows the game, and a position of None carries on after its last move.
        `past` is the first position and the actions since, or else whether the server could give them.
        """
        assert self._seat
        rules, actions = self._rules, list[object]()
        if position is not None:
            self._state = rules.parse(position)
        mover, deadline = rules.mover(self._state), perf_counter() + seconds
        try:
            with self._thinking():
                while True:
                    is_last = game_seed is None or len(actions) + 1 >= moves or perf_counter() >= deadline
                    move = self._seat.move(
                        self._state, explain and is_last, (lambda: self._read_past(past)) if past else None
                    )
                    actions.append(rules.action_to_json(move.action))
                    if game_seed is not None:
                        self._state = advance(rules, self._state, move.action, game_seed)
                    state = self._state
                    if (
                        is_last
                        or rules.outcome(state)
                        or rules.mover(state) != mover
                        or is_stalled(rules, state)
                    ):
                        break
        except _NeedsPast:
            return Answer(needs_past=True)
        except AgentFault as failed:
            return self._failure(failed)
        tree = move.insight.pop("tree", None) if move.insight else None
        return Answer(actions, _raw(move.insight), _raw(tree), printed=self._seat.take_printed().tail)

    def judge(self, position: object, played: object) -> Answer:
        """Returns what the agent makes of a move that someone else played."""
        assert self._seat
        rules = self._rules
        state = rules.parse(position)
        try:
            with self._thinking():
                move = self._seat.move(state, explain=True)
        except AgentFault as failed:
            return self._failure(failed)
        return Answer(judgement=judge(rules, state, rules.legal_action(state, played), move.insight or {}))

    def play_on(self, position: object, game_seed: int, moves: int, seconds: float) -> Answer:
        """Does as `play`, but returns only the position that the moves lead to."""
        answer = self.play(position, game_seed, moves, seconds, explain=False, past=False)
        return answer if answer.fault else Answer(position=self._rules.position(self._state))

    def cancel(self) -> None:
        """Ends the thinking, from another thread: at once in Python code, and in a kernel when it returns."""
        with self._guard:
            self._cancelled = True
            if self._thinker and isinstance(self._seat, outside.OutsideSeat):
                self._seat.cancel()
            elif self._thinker:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._thinker), ctypes.py_object(_Cancelled)
                )

    def close(self) -> None:
        _in_kernels.discard(self)
        if self._seat:
            self._seat.close()

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        try:
            with self._guard:
                if self._cancelled:
                    raise _Cancelled
                self._thinker = threading.get_ident()
            if self._has_kernels:
                _in_kernels.add(self)
                # Each kernel's thread has a claim on the cores, and many would outweigh the server's.
                if len(_in_kernels) > _CROWD and sys.platform == "linux":
                    with suppress(OSError):
                        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _CROWDED_NICENESS)
            yield
        finally:
            _in_kernels.discard(self)
            with self._guard:
                self._thinker = None

    def _read_past(self, past: tuple[object, list[object]] | bool) -> tuple[Any, list[object]]:
        if isinstance(past, bool):
            raise _NeedsPast
        return self._rules.parse(past[0]), past[1]

    def _failure(self, failed: AgentFault) -> Answer:
        assert self._seat
        return Answer(
            fault=failed.fault.message,
            traceback=failed.fault.traceback,
            printed=self._seat.take_printed().tail,
        )


def _raw(value: object) -> Raw:
    return Raw(encode(value)) if value else _NOTHING
