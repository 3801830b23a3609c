"""The noisy cross-entropy method (Szita and Lőrincz, 2006), with a full covariance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ELITE_SHARE = 0.3
LEARNING_RATE = 0.15
"""How far one generation moves the covariance: its few elites cannot estimate a whole one."""


@dataclass
class Distribution:
    """A normal distribution over weights, which drifts towards those that play best."""

    mean: Floats
    covariance: Floats

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Candidates in mirrored pairs, so that chance alone does not pull the mean."""
        values, axes = np.linalg.eigh(self.covariance)
        halves = rng.standard_normal(((count + 1) // 2, len(self.mean))) * np.sqrt(abs(values)) @ axes.T
        return np.concatenate([self.mean + halves, self.mean - halves])[:count]

    def refit(self, candidates: Floats, fitness: Floats, noise: Floats) -> None:
        """Moves to the elite. `noise` is a spread added to each weight, lest the search close in too soon."""
        count = max(1, round(len(candidates) * ELITE_SHARE))
        steps = candidates[np.argsort(-fitness, kind="stable")[:count]] - self.mean
        shares = np.log(count + 0.5) - np.log(np.arange(1, count + 1))
        shares /= shares.sum()
        self.mean = self.mean + shares @ steps
        spread = (steps.T * shares) @ steps + np.diag(noise**2)
        self.covariance = (1 - LEARNING_RATE) * self.covariance + LEARNING_RATE * spread
