"""What an agent is, what it is given and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Generic

from ai.insight import Insight
from ai.parameters import Tunable
from games.rules import A, Rules, S


@dataclass(frozen=True, slots=True)
class Turn(Generic[S, A]):
    state: S
    actions: Sequence[A]
    rules: Rules[S, A]
    rng: Random
    """The agent's own stream, which says nothing about the game's."""
    explain: bool
    """False when nobody watches. It must not change the action."""


AnyTurn = Turn[Any, Any]


@dataclass(frozen=True, slots=True)
class Decision:
    action: Any
    insight: Insight | None = None


class Agent(Tunable, ABC):
    """Plays one seat of one game. A subclass's docstring is shown in the page as how it works.

    An agent must be able to start from any legal position. It may remember things between its moves.
    """

    game: ClassVar[str]

    def prepare(self) -> None:
        """Does slow work before the first move, such as loading weights. It is not thinking time."""

    @abstractmethod
    def decide(self, turn: AnyTurn) -> Any:
        """Returns one of `turn.actions`, or a Decision that holds one."""
