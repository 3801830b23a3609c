"""The network in floating point: its gradients, and Adam's steps (Kingma and Ba, 2015).

All its weights are the rows of one matrix: the inputs, then the biases, then the outputs.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import trailing_zeros
from ai.ultimate.kernels.features import GROUP_BITS, GROUP_FEATURES, GROUP_MASK, PATTERNS
from ai.ultimate.kernels.network import FEATURES, HEADS, OUTPUT_SCALE, add_weights
from ai.ultimate.kernels.vectors import (
    Vector,
    add,
    dot,
    load,
    maximum,
    minimum,
    multiply,
    repeat,
    store,
    subtract,
)

BIASES, OUTPUTS, ROWS = FEATURES, FEATURES + HEADS, FEATURES + 2 * HEADS
MOMENTUM, SQUARE_MOMENTUM = 0.9, 0.995
_EPSILON = 1e-5
_MAX_INPUT, _MAX_OUTPUT = 4.0, (OUTPUT_SCALE - 1) / OUTPUT_SCALE
"""Weights stay within what the search's 16-bit arithmetic can hold."""
_STEEP = 2.0**24

Floats = NDArray[np.float32]
SAMPLE = np.dtype(
    [("patterns", np.int64, PATTERNS), ("target", np.float32), ("board", np.int16), ("followed", np.bool_)],
    align=True,
)
"""A position, the result to expect from it, and whether the best move was the one played."""
Samples = NDArray[np.void]


class Moments(NamedTuple):
    """Running means of the gradients, and of their squares."""

    means: Floats
    squares: Floats


@inline_kernel
def _all(number: float) -> Vector:
    return repeat(np.float32(number))


@inline_kernel
def _add_to(gradients: Floats, row: int, slopes: Vector) -> None:
    store(gradients[row], add(load(gradients[row]), slopes))


@kernel
def add_gradients(weights: Floats, gradients: Floats, samples: Samples) -> float:
    """Adds the gradients of the cross-entropy with the targets, and returns the mean squared error."""
    squared_error = 0.0
    for sample in samples:
        sums, outputs = load(weights[BIASES + sample.board]), load(weights[OUTPUTS + sample.board])
        for pattern in sample.patterns:
            sums = add_weights(sums, weights, pattern)
        levels = minimum(maximum(sums, _all(0)), _all(1))
        activations = multiply(levels, levels)
        error = math.tanh(dot(activations, outputs)) - sample.target
        squared_error += error * error

        _add_to(gradients, OUTPUTS + sample.board, multiply(activations, _all(error)))
        unclipped = minimum(multiply(subtract(_all(1), levels), _all(_STEEP)), _all(1))
        slopes = multiply(multiply(levels, unclipped), multiply(outputs, _all(2 * error)))
        _add_to(gradients, BIASES + sample.board, slopes)
        for pattern in sample.patterns:
            first, bits = (pattern & GROUP_MASK) * GROUP_FEATURES, pattern >> GROUP_BITS
            while bits:
                _add_to(gradients, first + trailing_zeros(bits), slopes)
                bits &= bits - 1
    return squared_error / len(samples)


@kernel
def descend(weights: Floats, gradients: Floats, moments: Moments, rate: float) -> None:
    """Takes one step against the gradients."""
    for row in range(ROWS):
        slopes, means, squares = gradients[row], moments.means[row], moments.squares[row]
        limit, values = np.float32(_MAX_INPUT if row < OUTPUTS else _MAX_OUTPUT), weights[row]
        for unit in range(len(values)):
            # The tiny term keeps an idle weight's mean from shrinking into slow, denormal numbers.
            slope = slopes[unit] + np.float32(_EPSILON**3)
            means[unit] += np.float32(1 - MOMENTUM) * (slope - means[unit])
            square = slope * slope + np.float32(_EPSILON**2)
            squares[unit] += np.float32(1 - SQUARE_MOMENTUM) * (square - squares[unit])
            value = values[unit] - np.float32(rate) * means[unit] / np.sqrt(squares[unit])
            values[unit] = max(-limit, min(value, limit))
