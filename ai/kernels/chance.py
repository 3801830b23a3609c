"""`games.chance` for kernels, draw for draw, so that a game played in a kernel replays through the rules."""

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel
from games import chance

Stream = NDArray[np.uint64]
"""A generator: one word of state, in an array so that kernels can advance it."""

_GAMMA = np.uint64(chance.GOLDEN_GAMMA)
_FIRST = np.uint64(chance.FIRST_MULTIPLIER)
_SECOND = np.uint64(chance.SECOND_MULTIPLIER)


def new_stream(seed: int, draws: int = 0) -> Stream:
    stream = np.zeros(1, np.uint64)
    rekey(stream, seed, draws)
    return stream


@inline_kernel
def mix(value: np.uint64) -> np.uint64:
    value = (value ^ value >> np.uint64(30)) * _FIRST
    value = (value ^ value >> np.uint64(27)) * _SECOND
    return value ^ value >> np.uint64(31)


@inline_kernel
def rekey(stream: Stream, seed: int, draws: int) -> None:
    """Makes `stream` equal to `Chance(seed, draws)`."""
    stream[0] = mix(mix(np.uint64(seed) + _GAMMA) + np.uint64(draws))


@inline_kernel
def random_bits(stream: Stream) -> np.uint64:
    stream[0] += _GAMMA
    return mix(stream[0])


@inline_kernel
def random(stream: Stream) -> float:
    return float(random_bits(stream) >> np.uint64(11)) * 2.0**-53


@inline_kernel
def pick_index(stream: Stream, count: int) -> int:
    return int(random(stream) * count)
