"""Fits the network to self-play's targets, with weights that are shared between the board's symmetries.

The hidden units come in eight blocks. Each block sees what the first would see on a turned or mirrored board,
so one game teaches as much as its eight images.
"""

import numpy as np
from numpy.typing import NDArray

from ai.ultimate.geometry import SYMMETRIES
from ai.ultimate.kernels.features import GROUP_FEATURES, GROUPS, LARGE_BOARD, TARGET_BOARD
from ai.ultimate.kernels.fitting import (
    BIASES,
    MOMENTUM,
    OUTPUTS,
    ROWS,
    SQUARE_MOMENTUM,
    Floats,
    Moments,
    Samples,
    add_gradients,
    descend,
)
from ai.ultimate.kernels.network import HEADS, HIDDEN, HIDDEN_SCALE, OUTPUT_SCALE
from ai.ultimate.kernels.vectors import new_record

SCALES = {"inputs": HIDDEN_SCALE, "biases": HIDDEN_SCALE, "outputs": OUTPUT_SCALE}
_FIRST_SPREAD, _FIRST_BIAS = 0.03, 0.3


def _row_images(symmetry: list[int]) -> NDArray[np.int64]:
    """Returns for each row of the weights the one that the symmetry turns it into."""
    cells = np.array(symmetry)
    boards = np.append(cells, LARGE_BOARD)
    groups = np.arange(GROUPS)
    for first in (0, *range(TARGET_BOARD, GROUPS, HEADS)):
        groups[first : first + HEADS] = first + boards
    half = np.concatenate([cells, 9 + cells, [18, 19]])
    features = GROUP_FEATURES * groups[:, None] + np.concatenate([half, len(half) + half])
    return np.concatenate([features.ravel(), BIASES + boards, OUTPUTS + boards])


_IMAGES = np.stack([_row_images(symmetry) for symmetry in SYMMETRIES], axis=1)
_BLOCK = HIDDEN // len(SYMMETRIES)


def first_weights(rng: np.random.Generator) -> Floats:
    block = rng.normal(0, _FIRST_SPREAD, (ROWS, _BLOCK)).astype(np.float32)
    block[BIASES:OUTPUTS] = _FIRST_BIAS
    block[OUTPUTS:] = block[OUTPUTS]  # Alike at first, so that the heads share hidden units.
    return block[_IMAGES].reshape(ROWS, HIDDEN)


def layers_of(weights: Floats) -> dict[str, Floats]:
    return dict(zip(SCALES, np.split(weights, [BIASES, OUTPUTS]), strict=True))


def rounded(weights: Floats) -> dict[str, NDArray[np.int16]]:
    return {
        name: np.rint(layer * SCALES[name]).astype(np.int16) for name, layer in layers_of(weights).items()
    }


class Learner:
    """Adam over shared weights. Those that are not symmetric to begin with are each fitted on their own."""

    def __init__(self, weights: Floats) -> None:
        is_symmetric = (weights[:, :_BLOCK][_IMAGES].reshape(weights.shape) == weights).all()
        self._images = _IMAGES if is_symmetric else _IMAGES[:, :1]
        blocks = self._images.shape[1]
        self._copies = (np.argsort(self._images, axis=0) * blocks + np.arange(blocks)).T
        """By block: where it holds each row of the shared weights."""
        self._shared = weights[:, : HIDDEN // blocks].copy()
        self._moments = Moments(np.zeros_like(self._shared), np.zeros_like(self._shared))
        self._updates = 0
        aligned = new_record(np.dtype([("matrices", np.float32, (2, ROWS, HIDDEN))]))
        self.weights, self._gradients = aligned["matrices"]
        self.weights[:] = weights

    def fit(self, samples: Samples, rate: float) -> float:
        """Takes one step, and returns the mean squared error before it."""
        self._gradients[:] = 0
        error = add_gradients(self.weights, self._gradients, samples)
        width = self._shared.shape[1]
        slopes = self._gradients.reshape(-1, width).take(self._copies, axis=0).sum(axis=0)
        self._updates += 1
        rate *= (1 - SQUARE_MOMENTUM**self._updates) ** 0.5 / (1 - MOMENTUM**self._updates)
        descend(self._shared, slopes, self._moments, rate)
        self._shared.take(self._images, axis=0, out=self.weights.reshape(ROWS, -1, width), mode="clip")
        return error
