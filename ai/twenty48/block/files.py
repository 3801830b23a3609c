"""The two shipped files for play beside a block: the tables and the steering network."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.training.weights import Header, Weights, load_weights, save_weights
from ai.twenty48.kernels.block import LOGIT_UNIT, STEERING_WEIGHTS, OddsTable

TABLES_FILE = Path(__file__).with_name("tables.npz")
STEERING_FILE = Path(__file__).with_name("steering.npz")


def save_tables(path: Path, table: OddsTable) -> None:
    arrays = {"steps": _split(np.diff(table.keys, prepend=0)), "odds": _split(table.odds)}
    save_weights(path, Header(game="2048", agent="tables"), arrays)


@cache
def load_odds(path: Path) -> OddsTable:
    file = load_weights(path, "2048", "tables")
    steps = _joined(file, "steps", np.int64, None)
    return OddsTable(np.cumsum(steps, out=steps), _joined(file, "odds", np.uint16, len(steps)))


def save_steering(path: Path, weights: NDArray[np.float32], seed: int, moves: int) -> None:
    header = Header(game="2048", agent="steering", seed=seed, steps=moves)
    save_weights(path, header, {"weights": _split((weights / LOGIT_UNIT).round().astype(np.int16))})


@cache
def load_steering(path: Path) -> NDArray[np.int16]:
    return _joined(load_weights(path, "2048", "steering"), "weights", np.int16, STEERING_WEIGHTS)


def _split(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """Returns a row for each byte of the numbers, since like bytes compress better together."""
    return np.ascontiguousarray(numbers.view(np.uint8).reshape(len(numbers), -1).T)


def _joined(file: Weights, name: str, dtype: type[np.integer[Any]], length: int | None) -> NDArray[Any]:
    rows = file.array(name, np.uint8, (np.dtype(dtype).itemsize, length))
    return np.ascontiguousarray(rows.T).view(dtype).ravel()
