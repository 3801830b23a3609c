"""Whoever has the other seat of a two-player environment."""

import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from os import PathLike, fspath

from ai.arena.plan import opponent_spec
from ai.folders import data_folder
from ai.gym.encoding import Observation
from ai.gym.episode import Episode, Mask
from ai.gym.seeds import random_reply
from ai.gym.spaces import checked_action
from ai.player import Player
from ai.runtime import confinement
from ai.runtime.entrant import Entrant, command_line_entrants
from ai.runtime.faults import AgentFault
from ai.runtime.outside import OutsideSeat, describe
from ai.runtime.snapshot import Snapshots
from ai.spec import Choice
from games.errors import InputError, quoted
from games.rules import AnyRules

Policy = Callable[[Observation, Mask], int]
OpponentOption = str | PathLike[str] | Policy | None


class Opponent(ABC):
    name: str

    def begin(self, seed: int) -> None:  # noqa: B027
        """Readies it for a new game, in which its own random stream has this seed."""

    @abstractmethod
    def move(self, episode: Episode) -> object: ...

    def close(self) -> None:  # noqa: B027
        """Ends its processes, if it has any."""


def opponent_of(rules: AnyRules, option: OpponentOption, trust: bool) -> Opponent | None:
    """Returns None for a game of one player. Raises InputError."""
    if callable(option) and len(rules.seats) > 1:
        return FunctionOpponent(option)
    spec = opponent_spec(rules, None if option is None else str(option))
    if spec is None:
        return None
    if not isinstance(option, str | PathLike | None):
        raise InputError(f"opponent should be an agent's name, its file or a function, not {quoted(option)}")
    entrant, *others = command_line_entrants(rules.name, fspath(option or spec), data_folder(), trust)
    if others:
        raise InputError(f"opponent should be one agent, and the folder {spec} holds several")
    if entrant.kind != "built-in":
        return OutsideOpponent(rules, entrant)
    return RandomOpponent() if entrant.source == RandomOpponent.name else BuiltInOpponent(rules, entrant)


class RandomOpponent(Opponent):
    """The agent `random`, on a stream that kernels can draw too."""

    name = "random"

    def move(self, episode: Episode) -> object:
        actions = list(episode.legal.values())
        return actions[random_reply(episode.seed, episode.state.moves, len(actions))]


class FunctionOpponent(Opponent):
    name = "opponent"

    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def move(self, episode: Episode) -> object:
        answer = self._policy(episode.observe(episode.mover), episode.mask())
        try:
            return episode.legal[checked_action(answer, episode.action_count)]
        except (InputError, KeyError):
            legal = quoted(list(episode.legal))
            raise InputError(f"the opponent returned {quoted(answer)}, which is not one of {legal}") from None


class BuiltInOpponent(Opponent):
    def __init__(self, rules: AnyRules, entrant: Entrant) -> None:
        self.name, self._rules = entrant.label, rules
        self._choice = Choice(rules.name, entrant.source, entrant.values)

    def begin(self, seed: int) -> None:
        self._player = Player(self._rules, self._choice.create(), seed)

    def move(self, episode: Episode) -> object:
        return self._player.move(episode.state).action


class OutsideOpponent(Opponent):
    """A user's file, program or service, run as in the arena. A copy starts a process of its own."""

    _snapshots: Snapshots | None = None
    _seat: OutsideSeat | None = None

    def __init__(self, rules: AnyRules, entrant: Entrant) -> None:
        self.name, self._rules, self._entrant, self._seed = entrant.label, rules, entrant, 0
        if entrant.kind == "file" and not entrant.trusted and not confinement.is_available():
            warnings.warn(confinement.UNCONFINED, stacklevel=2)
        try:
            describe(self._copied(), rules.name)
        except AgentFault as fault:
            self.close()
            raise InputError(f"the opponent {self.name} cannot play: {fault}") from None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_snapshots": None, "_seat": None}

    def begin(self, seed: int) -> None:
        self._leave_seat()
        self._seed = seed

    def move(self, episode: Episode) -> object:
        if self._seat is None:
            self._seat = OutsideSeat(self._rules, self._copied())
            self._seat.begin(self._seed)
        try:
            return self._seat.move(episode.state, past=lambda: (episode.start, episode.actions)).action
        finally:
            sys.stderr.write(self._seat.take_printed().tail)

    def close(self) -> None:
        self._leave_seat()
        if self._snapshots:
            self._snapshots.close()
            self._snapshots = None

    def _copied(self) -> Entrant:
        if self._snapshots is None:
            self._snapshots = Snapshots()
            self._entrant = self._snapshots.take(self._entrant)
        return self._entrant

    def _leave_seat(self) -> None:
        if self._seat:
            self._seat.close()
            self._seat = None
