"""What a learner offers to `pentacade train` and to the lab."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ai.parameters import Tunable
from games.rules import Scalar, Settings

if TYPE_CHECKING:
    from ai.training.weights import Arrays, Weights


class Progress(NamedTuple):
    steps: int
    """Steps made by this call."""
    score: float | None
    """The point that it adds to the learning curve, if it finished any game."""


class Trainer(Tunable, ABC):
    """Trains the weights of one agent. A subclass's docstring is shown in the lab."""

    step_unit: ClassVar[str] = "moves"
    score_unit: ClassVar[str] = "points"
    default_steps: ClassVar[int]
    """How long a run lasts when the user gives neither steps nor seconds."""
    default_settings: ClassVar[Settings] = {}
    """Where training uses other game settings than the rules' defaults."""
    lab_parameters: ClassVar[Mapping[str, Scalar]] = {}
    lab_settings: ClassVar[Settings] = {}
    """What the lab's form offers first, where the defaults would show no learning within a minute."""
    slowest_pace: ClassVar[float | None] = None
    """Steps a second at which a person can follow it learn. None keeps a slow learner out of the lab."""

    @abstractmethod
    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        """Compiles and starts from nothing, or from an earlier `checkpoint`. Raises InputError.

        `settings` are the game's, checked and complete.
        """

    @abstractmethod
    def advance(self, steps: int) -> Progress:
        """Trains for about `steps` steps, and at least one. The caller sizes calls to take under a second."""

    @abstractmethod
    def weights(self) -> "Arrays":
        """Returns what the agent needs to play as well as has been learnt so far."""

    def checkpoint(self) -> "Arrays":
        """Returns what `begin` needs to carry on."""
        return self.weights()
