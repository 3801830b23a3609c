"""The network in floating point, and the gradient steps that fit it to self-play's targets."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ai.ultimate.kernels.network import BOARD_FEATURES, HEADS, HIDDEN_SCALE, OUTPUT_SCALE, SHAPES, Network
from ai.ultimate.kernels.self_play import Samples

Floats = NDArray[np.float32]

SCALES = {"inputs": HIDDEN_SCALE, "biases": HIDDEN_SCALE, "outputs": OUTPUT_SCALE}
_LIMITS = {"inputs": 2.0, "biases": 4.0, "outputs": (OUTPUT_SCALE - 1) / OUTPUT_SCALE}
"""Weights stay within what the kernel's 16-bit arithmetic can hold."""

_BATCH = 512
_MOMENTUM, _SQUARE_MOMENTUM, _EPSILON = 0.9, 0.995, 1e-8
_FIRST_SPREAD, _FIRST_BIAS = 0.05, 0.3


def first_weights(rng: np.random.Generator) -> dict[str, Floats]:
    weights = {name: rng.normal(0, _FIRST_SPREAD, shape).astype(np.float32) for name, shape in SHAPES.items()}
    weights["biases"][:] = _FIRST_BIAS
    weights["outputs"][:] = weights["outputs"][0]  # Alike at first, so that the heads share hidden units.
    return weights


def quantised(weights: Mapping[str, Floats]) -> Network:
    return Network(
        **{name: np.rint(weights[name] * scale).astype(np.int16) for name, scale in SCALES.items()}
    )


def unpacked(features: NDArray[np.int64]) -> Floats:
    """Returns a row of zeros and ones for each position."""
    octets = features.astype("<i8").view(np.uint8).reshape(*features.shape, -1)[..., : BOARD_FEATURES // 8]
    return np.unpackbits(octets.reshape(len(features), -1), axis=1, bitorder="little").astype(np.float32)


def forward(
    weights: Mapping[str, Floats], inputs: Floats, boards: NDArray[np.int64]
) -> tuple[Floats, Floats]:
    """Returns the hidden levels and the expected results."""
    levels = np.clip(inputs @ weights["inputs"] + weights["biases"][boards], 0, 1)
    return levels, np.tanh(np.einsum("nh,nh->n", levels * levels, weights["outputs"][boards]))


def gradients(
    weights: Mapping[str, Floats], inputs: Floats, boards: NDArray[np.int64], targets: Floats
) -> dict[str, Floats]:
    """Returns the gradients of the cross-entropy between the expected results and the targets."""
    levels, predictions = forward(weights, inputs, boards)
    weighted_levels = levels * ((predictions - targets) / len(targets))[:, None]
    by_sum = 2 * weighted_levels * weights["outputs"][boards] * (levels < 1)
    heads = np.eye(HEADS, dtype=np.float32)[boards].T
    return {
        "inputs": inputs.T @ by_sum,
        "biases": heads @ by_sum,
        "outputs": heads @ (weighted_levels * levels),
    }


class Learner:
    """Adam (Kingma and Ba, 2015) over shuffled batches."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self.weights = weights
        self._means = {name: np.zeros_like(array) for name, array in weights.items()}
        self._squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self._updates = 0

    def fit(self, samples: Samples, count: int, rate: float, rng: np.random.Generator) -> None:
        """Makes one pass over the first `count` samples."""
        for batch in np.array_split(rng.permutation(count), max(1, count // _BATCH)):
            inputs = unpacked(samples.features[batch])
            self._step(gradients(self.weights, inputs, samples.boards[batch], samples.targets[batch]), rate)

    def _step(self, slopes: Mapping[str, Floats], rate: float) -> None:
        self._updates += 1
        rate *= (1 - _SQUARE_MOMENTUM**self._updates) ** 0.5 / (1 - _MOMENTUM**self._updates)
        for name, slope in slopes.items():
            mean, square, array = self._means[name], self._squares[name], self.weights[name]
            mean += (1 - _MOMENTUM) * (slope - mean)
            square += (1 - _SQUARE_MOMENTUM) * (slope * slope + _EPSILON**2 - square)
            array -= rate * mean / np.sqrt(square)
            np.clip(array, -_LIMITS[name], _LIMITS[name], out=array)
