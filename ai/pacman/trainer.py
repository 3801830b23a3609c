"""Trains the champion's network."""

from typing import TYPE_CHECKING

from ai.parameters import param
from ai.training.trainer import Progress, Trainer
from games.rules import Settings

if TYPE_CHECKING:
    from ai.training.weights import Arrays, Weights

MOVES_PER_ROUND = 2**15
_MAX_HALVINGS = 6


class ChampionTrainer(Trainer):
    """The network learns how likely directional ghosts are to catch Pac-Man soon. He walks about random
    mazes by its advice, and it is nudged towards what the next moves showed (temporal-difference learning).
    """

    score_unit = "moves a life"
    default_steps = 16_000_000

    learning_rate: float = param(0.003, low=1e-6, high=0.1, help="The size of a step at first")
    half_life: int = param(3_200_000, low=1000, high=10**10, help="Moves after which that size has halved")

    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        from ai.pacman.training import Training

        self._training = Training(seed, resumed)
        self._moves = resumed.header.steps if resumed else 0

    def advance(self, steps: int) -> Progress:
        # Whole rounds, so that a seed gives the same weights however a run is sliced.
        rounds, caught = max(1, steps // MOVES_PER_ROUND), 0
        for _ in range(rounds):
            rate = self.learning_rate * 0.5 ** min(self._moves / self.half_life, _MAX_HALVINGS)
            caught += self._training.train_round(self._moves // MOVES_PER_ROUND, MOVES_PER_ROUND, rate)
            self._moves += MOVES_PER_ROUND
        return Progress(rounds * MOVES_PER_ROUND, rounds * MOVES_PER_ROUND / max(caught, 1))

    def weights(self) -> "Arrays":
        return self._training.weights
