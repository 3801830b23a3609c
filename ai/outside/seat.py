"""A seat: an agent of any origin behind one interface, whose every failure is an AgentFailed."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ai.agent import Agent
from ai.insight_json import insight_to_json
from ai.outside.faults import Fault, failure
from ai.player import Player
from games.errors import InputError
from games.rules import AnyRules


class Move(NamedTuple):
    action: Any
    seconds: float
    insight: dict[str, Any] | None = None


class Printed(NamedTuple):
    """The end of what an agent printed in a game, and the fault if it was far too much."""

    tail: str = ""
    flood: Fault | None = None


class Seat(Protocol):
    def begin(self, seed: int) -> None:
        """Seats a fresh agent, whose own random stream has this seed."""

    def move(self, state: Any, explain: bool = False) -> Move:
        """A legal move."""

    def end(self) -> Printed: ...


class LocalSeat:
    """An agent in this process. Nothing can interrupt it, so only trusted code belongs in one."""

    _player: Player

    def __init__(self, rules: AnyRules, create: Callable[[], Agent], built_in: bool = True) -> None:
        self._rules, self._create, self._built_in = rules, create, built_in

    def begin(self, seed: int) -> None:
        try:
            self._player = Player(self._rules, self._create(), seed)
        except BaseException as error:
            is_our_bug = self._built_in and not isinstance(error, InputError)
            raise failure(error, "crash" if is_our_bug else "load", self._built_in) from error

    def move(self, state: Any, explain: bool = False) -> Move:
        before = self._player.seconds_thinking
        try:
            decision = self._player.move(state, explain)
            insight = insight_to_json(decision.insight, self._rules) if decision.insight else None
        except BaseException as error:
            raise failure(error, "crash", self._built_in) from error
        return Move(decision.action, self._player.seconds_thinking - before, insight)

    def end(self) -> Printed:
        return Printed()
