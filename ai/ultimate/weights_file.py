"""The network as a weights file holds it."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ai.training.weights import Arrays, Weights, load_weights
from ai.ultimate.kernels.network import HEADS, NETWORK, SHAPES, Network
from ai.ultimate.kernels.vectors import new_record

_SHIPPED = Path(__file__).with_name("weights")
_FIRST_SHAPES = {"inputs": (400, 128), "biases": (HEADS, 128), "outputs": (HEADS, 128)}
"""Earlier releases wrote a network with only the ten boards' features, and half the hidden units."""


def read_layers(weights: Weights, dtype: DTypeLike, prefix: str = "") -> dict[str, NDArray[Any]]:
    """Returns the layers at their present size. The zeros that fill a smaller network out change no score."""
    is_first = np.shape(weights.arrays.get("inputs", ())) == _FIRST_SHAPES["inputs"]
    layers = {name: np.zeros(shape, dtype) for name, shape in SHAPES.items()}
    for name, (rows, units) in (_FIRST_SHAPES if is_first else SHAPES).items():
        layers[name][:rows, :units] = weights.array(prefix + name, dtype, (rows, units))
    return layers


def network_of(layers: Arrays) -> Network:
    network = new_record(NETWORK)
    for name in SHAPES:
        network[name] = layers[name]
    return network


def load_network(path: Path) -> Network:
    return network_of(read_layers(load_weights(path, "ultimate", "champion"), np.int16))


def shipped_network(rules: str) -> Network:
    # Self-play under `stay` learns that nearly everything is a draw, and then gives boards away for nothing.
    # The standard network draws the same games, and wins more of those in which the opponent slips.
    return load_network(_SHIPPED / ("most-boards.npz" if rules == "most-boards" else "standard.npz"))
