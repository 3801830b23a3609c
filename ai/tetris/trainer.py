"""Trains the champion's weights, for whichever rule set the settings name."""

from statistics import median
from typing import TYPE_CHECKING

from ai.parameters import param
from ai.training.trainer import Progress, Trainer
from games.errors import InputError
from games.rules import Settings
from games.tetris.position import Settings as TetrisSettings

if TYPE_CHECKING:
    from ai.training.weights import Arrays, Weights


class ChampionTrainer(Trainer):
    """Tries a generation of weights scattered round its best guess, and moves the guess to the best of them.

    Under research rules it starts from nothing and is judged by how rarely it dies, best at a height of 10.
    Under guideline rules it starts from a good guess, digs out of a ragged stack and then plays for points.
    """

    step_unit = "candidates"
    default_steps = 1200
    slowest_pace = 0.5
    lab_parameters = {"population": 20, "effort": 0.1}
    lab_settings = {"rules": "research", "height": 10}

    population: int = param(40, low=4, high=400, help="Candidates in a generation")
    effort: float = param(1.0, low=0.01, high=8, help="How long each candidate plays; more is less noisy")
    noise: float = param(0.05, low=0, high=1, help="Spread kept in the search, as a share of the first")

    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        import numpy as np

        from ai.tetris.cross_entropy import Distribution
        from ai.tetris.fitness import TRIALS

        well = TetrisSettings.model_validate(settings)
        self._rules, self._height, self._seed = well.rules, well.height, seed
        self._trial = TRIALS[self._rules]
        self._search = Distribution(self._trial.guess, np.diag(self._trial.spread**2))
        self._generation = 0
        self._fitness: list[float] = []
        if resumed:
            self._resume(resumed)
        self._trial.run(self._search.mean, self._height, 0, 0)

    def advance(self, steps: int) -> Progress:
        import numpy as np

        scores = []
        for _ in range(steps):
            # Each generation has a stream of its own, so a checkpoint needs no generator state.
            rng = np.random.default_rng([self._seed, self._generation])
            shared_seed = int(rng.integers(2**52, 2**53))
            candidates = self._search.sample(rng, self.population)
            scores.append(
                self._trial.run(candidates[len(self._fitness)], self._height, shared_seed, self.effort)
            )
            self._fitness.append(scores[-1])
            if len(self._fitness) == self.population:
                self._search.refit(candidates, np.array(self._fitness), self.noise * self._trial.spread)
                self._generation += 1
                self._fitness = []
        return Progress(steps, max(median(scores), 0))  # A loss costs a candidate more than it scored.

    def weights(self) -> "Arrays":
        return {self._rules: self._search.mean}

    def checkpoint(self) -> "Arrays":
        import numpy as np

        return {
            **self.weights(),
            "covariance": self._search.covariance,
            "generation": np.array([self._generation], np.uint32),
            "fitness": np.array(self._fitness, np.float64),
        }

    def _resume(self, resumed: "Weights") -> None:
        from ai.tetris.fitness import LARGEST_WEIGHT, checked_weights

        if self._rules not in resumed.arrays:
            raise InputError(f"{resumed.path.name} was not trained under {self._rules} rules")
        self._search.mean = checked_weights(resumed, self._rules)
        if "covariance" not in resumed.arrays:
            return
        self._search.covariance = resumed.array("covariance", "float64", self._search.covariance.shape)
        if abs(self._search.covariance).max() > LARGEST_WEIGHT**2:
            raise resumed.damaged("its covariance is out of range")
        self._generation = int(resumed.array("generation", "uint32", (1,))[0])
        earlier = resumed.header.parameters
        # A half-judged generation carries on only if the rest can be judged in the same way.
        if (earlier.get("population"), earlier.get("effort")) == (self.population, self.effort):
            self._fitness = resumed.array("fitness", "float64", (None,)).tolist()[: self.population - 1]
