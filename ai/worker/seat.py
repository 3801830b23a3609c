"""One seat's agent, as the server's requests reach it."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, partial
from inspect import cleandoc
from pathlib import Path
from time import perf_counter
from typing import Any

from ai.agent import Agent
from ai.insight_json import insight_to_json
from ai.outside.files import load_agent_class
from ai.outside.limits import limit_memory
from ai.parameters import describe_parameters
from ai.player import Player, is_stalled
from ai.registry import agents_of, folder_of
from ai.worker.channel import current_channel
from ai.worker.judge import judge
from ai.worker.printed import printed
from ai.worker.wire import encode
from games.match import advance
from games.registry import rules as rules_of

_warming = threading.Lock()
"""Numba's settings are global, so one agent compiles at a time."""
_prepared: set[type[Agent]] = set()
_own_turns = threading.Lock()
"""Built-in agents keep what they change to themselves, and think side by side. A user's need not."""
_thinkers: set[object] = set()

_CROWD = 2
_CROWDED_NICENESS = 15


@cache
def is_compiled(game: str, name: str) -> bool:
    """Whether a built-in agent may have kernels to load, which it does as it prepares."""
    return agents_of(game)[name].prepare is not Agent.prepare and (folder_of(game) / "kernels").is_dir()


class Session:
    def describe(self, path: str) -> dict[str, Any]:
        """What the page lists for a user's file."""
        agent = _own_agent(path)
        return {
            "game": agent.game,
            "description": cleandoc(vars(agent).get("__doc__") or ""),
            "parameters": describe_parameters(agent),
        }

    def create(self, game: str, name: str, values: dict[str, Any], path: str | None, seed: int) -> None:
        channel = current_channel()
        rules = self._rules = rules_of(game)
        agent = _own_agent(path) if path else agents_of(game)[name]
        compiled = not path and is_compiled(game, name)
        self._take_turn: Callable[[], AbstractContextManager[None]] = nullcontext
        if path:
            self._take_turn = partial(channel.holding, _own_turns)
        elif compiled:
            self._take_turn = _in_the_crowd
        # Closing over `self` would make a cycle, and the agent's tables would long outlive their seat.
        self._new_player: Callable[[], Player] = lambda: Player(rules, agent(**values), seed)
        cold = compiled and agent not in _prepared
        with channel.holding(_warming) if cold else nullcontext(), self._take_turn():
            self._player = self._new_player()
        _prepared.add(agent)

    def play(
        self, position: object, game_seed: int | None, moves: int, seconds: float, explain: bool
    ) -> dict[str, Any]:
        """Up to `moves` moves in about `seconds`, with the insight behind the last.

        Given the game's seed, it follows the match, and a position of None carries on after its last move.
        """
        if position is not None:
            self._state = self._rules.parse(position)
        with self._take_turn():
            return current_channel().interruptibly(lambda: self._play(game_seed, moves, seconds, explain))

    def judge(self, position: object, played: object) -> dict[str, Any]:
        """What a fresh instance makes of a move that someone else played."""
        state = self._rules.parse(position)
        with self._take_turn():
            player = self._new_player()
            return current_channel().interruptibly(lambda: judge(player, state, played))

    def _play(self, game_seed: int | None, moves: int, seconds: float, explain: bool) -> dict[str, Any]:
        rules = self._rules
        actions: list[Any] = []
        seat, deadline = rules.mover(self._state), perf_counter() + seconds
        while True:
            last = game_seed is None or len(actions) + 1 >= moves or perf_counter() >= deadline
            decision = self._player.move(self._state, explain and last)
            actions.append(rules.action_to_json(decision.action))
            if game_seed is not None:
                self._state = advance(rules, self._state, decision.action, game_seed)
            state = self._state
            if last or rules.outcome(state) or rules.mover(state) != seat or is_stalled(rules, state):
                break
        if decision.insight is None:
            return {"actions": actions}
        # Encoded here, since the server only passes them on. The tree is large, and wanted only in a pause.
        insight = insight_to_json(decision.insight, rules)
        tree = insight.pop("tree", None)
        return {"actions": actions, "insight": encode(insight), "tree": tree and encode(tree)}


@contextmanager
def _in_the_crowd() -> Iterator[None]:
    """Each kernel's thread has a claim on the cores, and many together would outweigh the server's."""
    thread = threading.current_thread()
    _thinkers.add(thread)
    try:
        if len(_thinkers) > _CROWD and sys.platform == "linux":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _CROWDED_NICENESS)
        yield
    finally:
        _thinkers.discard(thread)


def _own_agent(path: str) -> type[Agent]:
    with current_channel().holding(_warming):
        return _load_once(path)


@cache
def _load_once(path: str) -> type[Agent]:
    limit_memory()
    sys.stdout = sys.stderr = printed
    return load_agent_class(Path(path))
