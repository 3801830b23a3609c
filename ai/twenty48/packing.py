"""Fits the network's 134 million weights into a small file, and reads them back.

A weight is stored as its distance from `blank`, the value that all started from. The less a weight was used
in training, the more coarsely it is rounded, so most round to nothing and are left out.
"""

import zlib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.training.weights import Arrays, Weights
from ai.twenty48.kernels.network import PATTERNS, UNIT, WEIGHTS

TARGET_BYTES = 24_000_000
MAX_STEP_BITS = 8

_COARSENESS = [2 ** (exponent / 4) for exponent in range(100)]
_SAMPLE_BLOCK = 4096
_SAMPLE_STRIDE = 17
_INT16 = np.iinfo(np.int16)


def pack_weights(weights: NDArray[np.float32], usage: NDArray[np.float32], blank: int) -> Arrays:
    """The finest rounding that compresses to about TARGET_BYTES. `blank` is in units."""
    sample = [array.reshape(-1, _SAMPLE_BLOCK)[::_SAMPLE_STRIDE].ravel() for array in (weights, usage)]

    def fits(coarseness: float) -> bool:
        arrays = _rounded(sample[0], sample[1], blank, coarseness).values()
        return _SAMPLE_STRIDE * sum(len(zlib.compress(array.tobytes())) for array in arrays) <= TARGET_BYTES

    finest = bisect_left(_COARSENESS, True, hi=len(_COARSENESS) - 1, key=fits)
    return _rounded(weights, usage, blank, _COARSENESS[finest])


def unpack_weights(packed: Weights) -> Iterator[NDArray[np.int16]]:
    """Each pattern's weights in turn, in units. Raises InputError."""
    high = packed.array("high", np.int8, (None,))
    low = packed.array("low", np.int8, high.shape)
    distances = (high.astype(np.int16) << 8) + low
    blank = read_blank(packed)
    start = 0
    for bitmap in np.split(read_bitmap(packed, len(distances)), PATTERNS):
        present = np.unpackbits(bitmap).view(bool)
        end = start + np.count_nonzero(present)
        table = np.full(len(present), blank, np.int16)
        table[present] += distances[start:end]
        start = end
        yield table


def read_blank(weights: Weights) -> int:
    return int(weights.array("blank", np.int16, (1,))[0])


def read_bitmap(weights: Weights, count: int) -> NDArray[np.uint8]:
    """One bit for each weight, set for the `count` weights that the file holds."""
    bitmap = weights.array("present", np.uint8, (WEIGHTS // 8,))
    if np.bitwise_count(bitmap).sum() != count:
        raise weights.damaged("it does not hold as many weights as it marks")
    return bitmap


def _rounded(
    weights: NDArray[np.float32], usage: NDArray[np.float32], blank: int, coarseness: float
) -> dict[str, NDArray[Any]]:
    present = weights != blank * UNIT
    # The squared error that a size allows is least when steps go as one over the root of usage.
    step_bits = np.log2(coarseness / np.sqrt(usage[present] + 1)).round().clip(0, MAX_STEP_BITS)
    step = np.exp2(step_bits)
    distances = np.round((weights[present] / UNIT - blank) / step) * step
    kept = distances.clip(_INT16.min, _INT16.max - blank).astype(np.int16)
    present[present] = kept != 0
    kept = kept[kept != 0]
    # Like bytes compress better together, and a signed low byte leaves most high bytes zero.
    low = kept.astype(np.int8)
    high = ((kept - low) >> 8).astype(np.int8)
    return {"blank": np.array([blank], np.int16), "present": np.packbits(present), "high": high, "low": low}
