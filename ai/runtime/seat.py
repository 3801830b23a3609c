"""A seat: an agent of any origin behind one interface, whose every failure is an AgentFault."""

from collections.abc import Callable
from typing import Protocol

from ai.agent import Agent
from ai.player import Move, Player
from ai.runtime.bot import Printed
from ai.runtime.entrant import Entrant
from ai.runtime.faults import fault_of
from ai.runtime.limits import LOAD_SECONDS, MOVE_SECONDS
from ai.runtime.outside import OutsideSeat
from ai.runtime.protocols import Past
from ai.spec import WEIGHTS, Choice
from games.errors import InputError
from games.rules import AnyRules, State


class Seat(Protocol):
    def begin(self, seed: int) -> None:
        """Seats a fresh agent, whose own random stream has this seed."""

    def move(self, state: State, explain: bool = False, past: Past | None = None) -> Move:
        """Returns a legal move. `past` is called only for a bot that has to be told the game so far."""

    def take_printed(self) -> Printed:
        """Returns what the agent has printed since this was last called."""

    def close(self) -> None: ...


def open_seat(
    rules: AnyRules, entrant: Entrant, move_seconds: float = MOVE_SECONDS, load_seconds: float = LOAD_SECONDS
) -> Seat:
    """Returns a seat that costs nothing until it begins. The limits hold only an outside agent."""
    if entrant.kind != "built-in":
        return OutsideSeat(rules, entrant, move_seconds, load_seconds)
    if (snapshot := entrant.snapshot) and not snapshot.problem:
        entrant = entrant.model_copy(update={"values": entrant.values | {WEIGHTS: snapshot.path}})
    return LocalSeat(rules, Choice(rules.name, entrant.source, entrant.values).create)


class LocalSeat:
    """An agent in this process. Nothing limits it, so only trusted code belongs in one."""

    _player: Player

    def __init__(self, rules: AnyRules, create: Callable[[], Agent], is_built_in: bool = True) -> None:
        self._rules, self._create, self._is_built_in = rules, create, is_built_in

    def begin(self, seed: int) -> None:
        try:
            self._player = Player(self._rules, self._create(), seed)
        except (Exception, SystemExit) as error:
            is_our_bug = self._is_built_in and not isinstance(error, InputError)
            raise fault_of(error, "crash" if is_our_bug else "load", self._is_built_in) from error

    def move(self, state: State, explain: bool = False, past: Past | None = None) -> Move:
        try:
            return self._player.timed_move(state, explain)
        except (Exception, SystemExit) as error:
            raise fault_of(error, built_in=self._is_built_in) from error

    def take_printed(self) -> Printed:
        return Printed()

    def close(self) -> None:
        vars(self).pop("_player", None)
