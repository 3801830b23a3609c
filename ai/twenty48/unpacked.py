"""Unpacks a weights file once into the cache folder, from where every process maps the same copy."""

import hashlib
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ai.atomic import atomic_write
from ai.folders import cache_folder
from ai.training.weights import load_weights
from ai.twenty48.kernels.network import WEIGHTS
from ai.twenty48.packing import NETWORK_COUNTS, count_networks, unpack_weights
from games.errors import InputError

SHIPPED = Path(__file__).with_name("champion.npz")
COPIES_KEPT = 3
ABANDONED_SECONDS = 600


def load_tables(path: Path) -> NDArray[np.int16]:
    """Returns the networks in a weights file, a row each and read-only. Raises InputError."""
    try:
        status = path.stat()
        return _load_tables(path, cache_folder() / "2048", (status.st_mtime_ns, status.st_size))
    except OSError as error:
        raise InputError(f"cannot read the weights file {path}: {error.strerror}") from None


@lru_cache(maxsize=2)
def _load_tables(path: Path, folder: Path, _edition: tuple[int, int]) -> NDArray[np.int16]:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    # The name holds the count, so that a large copy that was cut short cannot pass for a small one.
    copies = {count: folder / f"{digest}-{count}.int16" for count in NETWORK_COUNTS}
    for count, copy in copies.items():
        if (tables := _mapped(copy, count)) is not None:
            return tables

    packed = load_weights(path, "2048", "champion")
    count = count_networks(packed)
    # Each racer writes a file of its own and renames it when whole. Windows refuses the loser's rename.
    with suppress(OSError):
        _make_room(folder)
        with atomic_write(copies[count]) as file:
            for pattern in unpack_weights(packed):
                file.write(pattern.data)
    if (tables := _mapped(copies[count], count)) is not None:
        return tables

    # A full or read-only disk costs memory, not the game.
    tables = np.concatenate(list(unpack_weights(packed))).reshape(count, WEIGHTS)
    tables.flags.writeable = False
    return tables


def _mapped(copy: Path, count: int) -> NDArray[np.int16] | None:
    try:
        return np.asarray(np.memmap(copy, np.int16, "r", shape=(count, WEIGHTS)))
    except (OSError, ValueError):  # Missing, or cut short.
        return None


def _make_room(folder: Path) -> None:
    """Copies are large, so the oldest go, and so does whatever a killed process left half-written."""
    copies = sorted(folder.glob("*.int16"), key=_age)
    abandoned = [path for path in folder.glob(".*.partial") if _age(path) > ABANDONED_SECONDS]
    for path in copies[COPIES_KEPT - 1 :] + abandoned:
        with suppress(OSError):
            path.unlink()


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except OSError:  # Another process has just removed it.
        return 0
