"""Fits networks of 67 million weights each into a small file, and reads them back.

The less a weight was used in training, the more coarsely it is rounded, so most round to zero and are left
out. The file has a bit for each weight, and two bytes for each that is present.
"""

import zlib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.training.weights import Arrays, Weights
from ai.twenty48.kernels.network import FINALE, GENERAL, PATTERN_WEIGHTS, UNIT, WEIGHTS

NETWORK_COUNTS = (GENERAL + 1, FINALE + 1)
MAX_PACKED_BYTES = 24_500_000
MAX_STEP_BITS = 12

_COARSENESS = [2 ** (exponent / 10) for exponent in range(320)]
_SAMPLE_BLOCK = 4096
_SAMPLE_STRIDE = 17
_FINEST_USAGE_A_MOVE = 1 / 64
_INT16 = np.iinfo(np.int16)


def pack_weights(weights: NDArray[np.float32], usage: NDArray[np.float32]) -> Arrays:
    """Returns the finest rounding that compresses to MAX_PACKED_BYTES."""
    sample = [array.reshape(-1, _SAMPLE_BLOCK)[::_SAMPLE_STRIDE].ravel() for array in (weights, usage)]

    def fits(coarseness: float) -> bool:
        return _SAMPLE_STRIDE * _size(_rounded(sample[0], sample[1], coarseness)) <= MAX_PACKED_BYTES

    # Compressing everything takes seconds, so a sample says where to start.
    for coarseness in _COARSENESS[bisect_left(_COARSENESS, True, hi=len(_COARSENESS) - 1, key=fits) :]:
        packed = _rounded(weights, usage, coarseness)
        if _size(packed) <= MAX_PACKED_BYTES:
            break
    return packed


def unpack_weights(packed: Weights) -> Iterator[NDArray[np.int16]]:
    """Yields each pattern's weights in turn, in units. Raises InputError."""
    high = packed.array("high", np.int8, (None,))
    low = packed.array("low", np.int8, high.shape)
    units = (high.astype(np.int16) << 8) + low
    start = 0
    for bitmap in read_bitmap(packed, len(units)).reshape(-1, PATTERN_WEIGHTS // 8):
        present = np.unpackbits(bitmap).view(bool)
        end = start + int(np.count_nonzero(present))
        table = np.zeros(len(present), np.int16)
        table[present] = units[start:end]
        start = end
        yield table


def guess_usage(units: NDArray[np.int16], moves: int) -> NDArray[np.float32]:
    """Returns how much each weight was used, as guessed from how finely it was rounded."""
    usage = np.square(units & -units, dtype=np.float32)  # The lowest set bit is the step, or more.
    np.divide(moves * _FINEST_USAGE_A_MOVE, usage, out=usage, where=units != 0)
    return np.asarray(usage, np.float32)


def count_networks(weights: Weights) -> int:
    count, rest = divmod(8 * len(weights.array("present", np.uint8, (None,))), WEIGHTS)
    if rest or count not in NETWORK_COUNTS:
        raise weights.damaged("it marks the weights of neither one network nor two")
    return count


def read_bitmap(weights: Weights, count: int) -> NDArray[np.uint8]:
    """Returns one bit for each weight, set for the `count` weights that the file holds."""
    bitmap = weights.array("present", np.uint8, (count_networks(weights) * WEIGHTS // 8,))
    if np.bitwise_count(bitmap).sum() != count:
        raise weights.damaged("it does not hold as many weights as it marks")
    return bitmap


def _rounded(
    weights: NDArray[np.float32], usage: NDArray[np.float32], coarseness: float
) -> dict[str, NDArray[Any]]:
    present = weights != 0
    # The squared error that a size allows is least when steps go as one over the root of usage.
    step_bits = np.log2(coarseness / np.sqrt(usage[present] + 1)).round().clip(0, MAX_STEP_BITS)
    step = np.exp2(step_bits)
    units = np.round(weights[present] / UNIT / step) * step
    kept = units.clip(_INT16.min, _INT16.max).astype(np.int16)
    present[present] = kept != 0
    kept = kept[kept != 0]
    # Like bytes compress better together, and a signed low byte leaves most high bytes zero.
    low = kept.astype(np.int8)
    high = ((kept - low) >> 8).astype(np.int8)
    return {"present": np.packbits(present), "high": high, "low": low}


def _size(arrays: Arrays) -> int:
    return sum(len(zlib.compress(array.tobytes())) for array in arrays.values())
