"""The snake steered by an evolved network, and its trainer."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ai.insight import Insight
from ai.parameters import param
from ai.snake.learner import AUTO, Learner, LearnerTrainer, best_score
from ai.snake.sensors import BASIC, MAX_HIDDEN, SENSOR_SETS, SensorSet
from ai.training.trainer import Progress
from games.rules import Settings

if TYPE_CHECKING:
    from ai.snake.genetics import Breeder, Genomes
    from ai.snake.kernels.senses import Senses
    from ai.training.weights import Arrays, Weights

EVOLUTIONS = ("elite", "classic")
GAMES_EACH = 4
EXAM_GAMES = 100


class Neuroevolution(Learner):
    """Feeds a few sensor readings through a small neural network, and takes the turn to which it gives the
    highest odds. No gradient shaped the network. It was bred: in each generation those that ate the most
    became parents, and their children's weights were mixed and mutated."""

    name = "neuroevolution"
    evolution: str = param(
        AUTO, choices=(AUTO, *EVOLUTIONS), help="How it was bred; auto is whatever its weights were, or elite"
    )

    def shipped_variant(self) -> str:
        return f"{super().shipped_variant()}-{'elite' if self.evolution == AUTO else self.evolution}"

    def use_weights(self, weights: "Weights") -> SensorSet:
        from ai.snake.genetics import read_genome

        self.check_parameter(weights, "evolution", weights.header.parameters.get("evolution"))
        topology, self._genome = read_genome(weights)
        self._hidden, self._outputs = topology.activations()
        return topology.sensors

    def values(self, senses: "Senses", situation: int) -> Sequence[float]:
        from ai.snake.kernels.network import think

        best = think(self._genome, senses.readings, self._hidden, self._outputs)
        outputs = self._outputs.tolist()
        odds = [math.exp(output - outputs[best]) for output in outputs]
        self._odds = [share / sum(odds) for share in odds]
        return self._odds

    def explain(self, turn: str, value: float) -> Insight:
        return Insight(
            unit="odds",
            why=f"The network gives {value:.0%} to {turn}.",
            network=[self._senses.readings.tolist(), self._hidden.tolist(), self._odds],
        )


class EvolutionTrainer(LearnerTrainer):
    """Lets a population of networks play the same few games, and breeds the next generation from those that
    ate the most. Each generation's winner then sits a longer exam, which is the point on the curve, and the
    best so far is the one that is kept."""

    default_steps = 40_000_000
    slowest_pace = 10_000

    evolution: str = param(
        "elite",
        choices=EVOLUTIONS,
        help="elite crosses the top tenth and keeps the best; classic blends parents chosen by fitness",
    )
    population: int = param(150, low=4, high=1000, help="Networks in each generation")
    hidden: int = param(16, low=1, high=MAX_HIDDEN, help="Units in the hidden layer")
    mutation_rate: float = param(0.1, low=0, high=1, help="The chance that a weight is changed")
    mutation_size: float = param(0.3, low=0, high=5, help="The standard deviation of that change")

    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        import numpy as np

        from ai.snake.genetics import Topology
        from ai.snake.kernels.practice import new_practice

        self._topology = Topology(SENSOR_SETS[self.sensors], self.hidden)
        self._practice = new_practice(self._topology.sensors, settings)
        self._decided = np.zeros(BASIC.situations, np.int64)
        self._rng = np.random.default_rng([seed, resumed.header.steps if resumed else 0])
        self._genomes = self._breeder().first_generation(self.population, self._topology.genes)
        self._best, self._best_score = self._genomes[0], -1.0
        if resumed:
            self._resume(resumed, settings)
        self._begin_round(self._genomes, GAMES_EACH)
        self._play(0)

    def _resume(self, resumed: "Weights", settings: Settings) -> None:
        import numpy as np

        from ai.snake.genetics import read_genome

        topology, self._best = read_genome(resumed)
        self.check_resumed(resumed, sensors=topology.sensors.name, hidden=topology.hidden)
        self._best_score = best_score(resumed, settings)
        self._genomes = self._breeder().mutated(np.tile(self._best, (self.population, 1)))
        self._genomes[0] = self._best
        if "population" in resumed.arrays:
            survivors = resumed.array("population", np.float32, (None, topology.genes))[: self.population]
            self._genomes[: len(survivors)] = survivors

    def advance(self, steps: int) -> Progress:
        from ai.snake.kernels.practice import GAMES

        made, scores = 0, []
        while made < steps:
            made += self._play(steps - made)
            if self._practice.counters[GAMES] < self._apples.size:
                break
            if self._players is self._genomes:
                self._breed()
            else:
                scores.append(self._mark_exam())
        return Progress(made, sum(scores) / len(scores) if scores else None)

    def _begin_round(self, players: "Genomes", games_each: int) -> None:
        import numpy as np

        from ai.snake.kernels.practice import GAMES

        self._players = players
        self._apples = np.zeros((len(players), games_each), np.int64)
        self._round_seed = int(self._rng.integers(2**62))
        self._practice.counters[GAMES] = 0

    def _play(self, most: int) -> int:
        from ai.snake.kernels.network import play_population

        layers = self._topology.activations()
        return play_population(
            self._practice, self._players, layers, self._decided, self._apples, self._round_seed, most
        )

    def _breed(self) -> None:
        apples, breeder = self._apples.mean(axis=1), self._breeder()
        winner = self._genomes[[apples.argmax()]]
        breed = breeder.elite if self.evolution == "elite" else breeder.classic
        self._genomes = breed(self._genomes, apples)
        self._begin_round(winner, EXAM_GAMES)

    def _mark_exam(self) -> float:
        score = float(self._apples.mean())
        if score >= self._best_score:
            self._best, self._best_score = self._players[0], score
        self._begin_round(self._genomes, GAMES_EACH)
        return score

    def _breeder(self) -> "Breeder":
        from ai.snake.genetics import Breeder

        return Breeder(self._rng, self.mutation_rate, self.mutation_size)

    def weights(self) -> "Arrays":
        return self._topology.layers(self._best)

    def checkpoint(self) -> "Arrays":
        import numpy as np

        return {**self.weights(), "population": self._genomes, "best_score": np.array([self._best_score])}
