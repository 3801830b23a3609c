"""A seat's agent, which lives in a worker. Each call blocks only the green thread that makes it."""

import shutil
from collections.abc import Callable
from typing import Any, NamedTuple, Self, TypedDict

from msgspec import Raw

from ai.folders import kernel_folder
from ai.registry import folder_of
from ai.worker.seat import is_compiled
from games.errors import InputError
from games.registry import rules as rules_of
from server import runtime
from server.agents.catalogue import Catalogue, ChosenAgent
from server.agents.process import Channel, WorkerError, WorkerLost

_TRIES = 3
_OWN_TRIES = 1
"""A user's file has its process to itself, so a crash there is its own."""


class AgentFailed(Exception):
    """The agent cannot move. The message says why, and is fit to show."""

    printed = ""


class Thought(NamedTuple):
    actions: list[Any]
    """As JSON. Check each with `rules.legal_action` before playing it."""
    mover: str
    """The SPEC of whoever really chose them."""
    insight: Raw | None = None
    """For the last action, without its tree."""
    tree: Raw | None = None
    printed: str = ""

    def encoded_insight(self, with_tree: bool) -> str | None:
        text = self.insight and bytes(self.insight).decode()
        if text and self.tree and with_tree:
            return f'{text[:-1]},"tree":{bytes(self.tree).decode()}}}'
        return text or None


class Judgement(TypedDict, total=False):
    """Empty if the agent gave its moves no values."""

    standing: float
    cost: float | None
    better: Any
    why: str | None
    unit: str | None


class RemoteAgent:
    """Costs nothing until its first call. If its worker dies, it is built again in another."""

    def __init__(
        self,
        catalogue: Catalogue,
        chosen: ChosenAgent,
        seed: int,
        *,
        stand_in: bool = False,
        background: bool = False,
    ) -> None:
        self.chosen = chosen
        self.ready = False
        """False while it warms up."""
        self._catalogue = catalogue
        self._rules = rules_of(chosen.game)
        self._seed = seed
        self._channel: Channel | None = None
        self._closed = False
        limits, own = catalogue.limits, chosen.version is not None
        self._move_seconds = limits.own_move_seconds if own else limits.move_seconds
        self._warm_up_seconds = limits.own_warm_up_seconds if own else limits.warm_up_seconds
        self._compiled = not own and is_compiled(chosen.game, chosen.name)
        self._tries = _OWN_TRIES if own else _TRIES

    def prepare(self) -> None:
        """Builds the agent, unless that is done. Raises AgentFailed."""
        if self.ready:
            return
        try:
            try:
                self._create()
            except WorkerLost:
                if self._closed or self.chosen.version:
                    raise
                if self._compiled:  # A damaged cache entry can crash the process that loads it.
                    runtime.off_hub(_forget_kernels, self.chosen.game)
                self._create()
        except (WorkerError, InputError) as error:
            self.close()
            raise AgentFailed(f"{self.chosen.name} could not start: {error}") from None

    def play(
        self,
        state: Any,
        *,
        explain: bool = False,
        game_seed: int | None = None,
        moves: int = 1,
        seconds: float = 0.03,
        follows: bool = False,
        past: Callable[[], tuple[Any, list[Any]]] | None = None,
    ) -> Thought:
        """Up to `moves` moves in a row, in about `seconds`. Raises AgentFailed.

        `follows` says that `state` is where its last moves led, so that no position need be sent.
        """
        reply = self._call(
            "play", state, follows, game_seed=game_seed, moves=moves, seconds=seconds, explain=explain
        )
        insight, tree = (Raw(reply[name]) if reply.get(name) else None for name in ("insight", "tree"))
        return Thought(reply["actions"], self.chosen.spec, insight, tree)

    def judge(self, state: Any, played: Any) -> Judgement:
        """See `ai.worker.judge`. Raises AgentFailed."""
        verdict: Judgement = self._call("judge", state, False, played=self._rules.action_to_json(played))
        return verdict

    def close(self) -> None:
        """Never waits. A call in progress raises AgentFailed."""
        self._closed = True
        if self._channel:
            self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, request: str, state: Any, follows: bool, **arguments: Any) -> Any:
        tries = self._tries
        while True:
            position = None if follows and self.ready else self._rules.position(state)
            self.prepare()
            assert self._channel
            try:
                return self._channel.call(request, self._move_seconds, position=position, **arguments)
            except (WorkerError, InputError) as error:
                tries -= 1
                if self._closed or not tries or not isinstance(error, WorkerLost):
                    self.close()
                    raise AgentFailed(f"{self.chosen.name} failed: {error}") from None
                self.ready = False

    def _create(self) -> None:
        game, _, name, values, version = self.chosen
        pool = self._catalogue.pool
        if version:
            worker = pool.for_own(version)
        else:
            worker = pool.for_compiled(game) if self._compiled else pool.for_plain()
        if not self._closed:
            self._channel = worker.open(self._move_seconds)
        if self._closed or not self._channel:
            raise WorkerError("it was stopped")
        path = version and str(version[0])
        self._channel.call(
            "create", self._warm_up_seconds, game=game, name=name, values=values, path=path, seed=self._seed
        )
        self.ready = True


def _forget_kernels(game: str) -> None:
    for folder in kernel_folder().glob(f"{folder_of(game).name}-*"):
        shutil.rmtree(folder, ignore_errors=True)
