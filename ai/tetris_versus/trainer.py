"""Trains the tables by which the champion of battles rates a well."""

from random import Random
from statistics import fmean
from typing import TYPE_CHECKING

from ai.parameters import param
from ai.training.trainer import Progress, Trainer
from games.rules import Settings

if TYPE_CHECKING:
    from ai.training.weights import Arrays, Weights


class ChampionTrainer(Trainer):
    """Plays under random attack, and fits the rating of each well to what a search from it then finds.

    The score is the rows that it expects to send from a well, with later ones discounted, less its risk.
    """

    step_unit = "searches"
    score_unit = "rows"
    default_steps = 160_000

    width: int = param(12, low=1, high=200, help="Lines of play kept after each piece")
    batch: int = param(2500, low=100, high=100_000, help="Searches between fits")
    memory: float = param(0.3, low=0, high=1, help="Roughly, the share of the run so far that a fit draws on")

    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        from ai.tetris_versus.champion import checked_values
        from ai.tetris_versus.practice import GUESS, Evidence

        self._seed, self._values, self._evidence = seed, GUESS, Evidence()
        self._searches = 0
        if resumed:
            self._values = checked_values(resumed)
        if resumed and "products" in resumed.arrays:
            self._evidence.products += resumed.array("products", "float64", self._evidence.products.shape)
            self._evidence.sums += resumed.array("sums", "float64", GUESS.shape)
            self._searches = int(resumed.array("searches", "uint32", (1,))[0])
        self._begin_batch()
        self._practice.step()  # This compiles.

    def advance(self, steps: int) -> Progress:
        targets = []
        for _ in range(steps):
            sample = self._practice.step()
            self._evidence.add(sample)
            targets.append(sample.target)
            self._searches += 1
            if self._searches % self.batch == 0:
                self._values = self._evidence.fit()
                # Early targets came from poor ratings, so they are forgotten faster than later ones.
                remembered = self.memory * self._searches
                self._evidence.fade(max(1 - self.batch / remembered, 0) if remembered else 0)
                self._begin_batch()
        return Progress(steps, fmean(targets))

    def weights(self) -> "Arrays":
        return {"tables": self._values}

    def checkpoint(self) -> "Arrays":
        import numpy as np

        searches = np.array([self._searches], np.uint32)
        return {**self.weights(), **vars(self._evidence), "searches": searches}

    def _begin_batch(self) -> None:
        from ai.tetris_versus.practice import Practice

        self._practice = Practice(self._values, self.width, Random(f"{self._seed} {self._searches}"))
