"""Genomes as NumPy sees them: their layers, and how one generation breeds the next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.snake.sensors import MAX_HIDDEN, SENSOR_SETS, TURNS, SensorSet
from ai.training.weights import Arrays, Weights

Genomes = NDArray[np.float32]

MAX_WEIGHT = 1e12
ELITE_SHARE = 10
FITNESS_POWER = 4
"""Fitness is apples to this power, so that proportional choice still tells 22 apples from 20."""


class Topology(NamedTuple):
    sensors: SensorSet
    hidden: int

    @property
    def genes(self) -> int:
        return (self.sensors.inputs + 1) * self.hidden + (self.hidden + 1) * len(TURNS)

    def layers(self, genome: Genomes) -> Arrays:
        ends = np.cumsum([self.sensors.inputs, 1, len(TURNS)]) * self.hidden
        w1, b1, w2, b2 = np.split(genome, ends)
        return {
            "w1": w1.reshape(-1, self.hidden).T.copy(),
            "b1": b1,
            "w2": w2.reshape(-1, self.hidden),
            "b2": b2,
        }

    def activations(self) -> tuple[Genomes, Genomes]:
        """Returns empty arrays for the hidden layer and the outputs."""
        return np.zeros(self.hidden, np.float32), np.zeros(len(TURNS), np.float32)


def read_genome(weights: Weights) -> tuple[Topology, Genomes]:
    w1 = weights.array("w1", np.float32, (None, None))
    hidden, inputs = w1.shape
    sensors = next((sensors for sensors in SENSOR_SETS.values() if sensors.inputs == inputs), None)
    if sensors is None or not 1 <= hidden <= MAX_HIDDEN:
        raise weights.damaged(f"no network has {inputs} inputs and {hidden} hidden units")
    shapes = {"b1": (hidden,), "w2": (len(TURNS), hidden), "b2": (len(TURNS),)}
    rest = [weights.array(name, np.float32, shape).ravel() for name, shape in shapes.items()]
    genome = np.concatenate([w1.T.ravel(), *rest])
    if np.abs(genome).max() > MAX_WEIGHT:
        raise weights.damaged("its weights are too large to add up")
    return Topology(sensors, hidden), genome


class Breeder(NamedTuple):
    rng: np.random.Generator
    mutation_rate: float
    mutation_size: float

    def first_generation(self, count: int, genes: int) -> Genomes:
        return self.rng.standard_normal((count, genes), np.float32) * np.float32(0.5)

    def mutated(self, genomes: Genomes) -> Genomes:
        mutants = genomes.astype(np.float32)
        chosen = self.rng.random(genomes.shape, np.float32) < self.mutation_rate
        mutants[chosen] += self.rng.normal(0, self.mutation_size, int(chosen.sum()))
        return mutants

    def classic(self, genomes: Genomes, apples: NDArray[np.float64]) -> Genomes:
        """Returns children that each blend two parents, which are drawn in proportion to fitness."""
        fitness = (apples + 0.1) ** FITNESS_POWER
        mothers, fathers = self.rng.choice(len(genomes), (2, len(genomes)), p=fitness / fitness.sum())
        beta = self.rng.random((len(genomes), 1), np.float32)
        return self.mutated(beta * genomes[mothers] + (1 - beta) * genomes[fathers])

    def elite(self, genomes: Genomes, apples: NDArray[np.float64]) -> Genomes:
        """Returns children that take each gene from one of two top-tenth parents. The best lives on."""
        top = np.argsort(-apples, kind="stable")[: max(2, len(genomes) // ELITE_SHARE)]
        mothers, fathers = self.rng.choice(top, (2, len(genomes)))
        from_mother = self.rng.random(genomes.shape, np.float32) < 0.5
        children = self.mutated(np.where(from_mother, genomes[mothers], genomes[fathers]))
        children[0] = genomes[top[0]]
        return children
