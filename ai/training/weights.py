"""The weights file: a versioned `.npz` of plain arrays with a JSON header. Nothing is ever unpickled."""

import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ai.atomic import atomic_write
from games.chance import Seed
from games.errors import InputError, Model, quoted, validated
from games.rules import Count, Scalar
from games.text import decode_json

FORMAT = "pentacade-weights"
VERSION = 2
MAX_UNPACKED_BYTES = 8 * 2**30
_HEADER = "header"
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, MemoryError)

Arrays = Mapping[str, NDArray[Any]]


class Header(Model):
    """What the arrays are for, and how they were trained."""

    format: Literal["pentacade-weights"] = "pentacade-weights"
    version: int = VERSION
    game: str
    agent: str
    parameters: dict[str, Scalar] = {}
    settings: dict[str, Scalar] = {}
    seed: Seed = 0
    steps: Count = 0
    seconds: float = 0


class Weights(NamedTuple):
    path: Path
    header: Header
    arrays: Arrays

    def array(self, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
        """Returns an array that is safe to hand to a kernel. None in `shape` allows any length."""
        if name not in self.arrays:
            raise self.damaged(f"it has no array {name!r}")
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
        )
        if array.dtype != dtype or not fits:
            raise self.damaged(f"{name!r} is {array.dtype} {array.shape}, not {np.dtype(dtype)} {shape}")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise self.damaged(f"{name!r} holds values that are not finite")
        return np.require(array, requirements="C")

    def damaged(self, reason: str) -> InputError:
        return _damaged(self.path, reason)


def save_weights(path: Path, header: Header, arrays: Arrays, *, compress: bool = True) -> None:
    text = np.frombuffer(json.dumps(header.model_dump()).encode(), np.uint8)
    save = np.savez_compressed if compress else np.savez
    with atomic_write(path) as file:
        save(file, allow_pickle=False, **{_HEADER: text, **arrays})


def load_weights(path: Path, game: str, agent: str) -> Weights:
    """Raises InputError unless the file is whole, readable by this version, and for this agent."""
    if not path.is_file():
        raise InputError(f"there is no weights file {path}")
    if not zipfile.is_zipfile(path):
        raise _damaged(path, "it is cut short, or is not an .npz file")
    try:
        with zipfile.ZipFile(path) as archive:
            header = _read_header(path, archive)
            if (header.game, header.agent) != (game, agent):
                raise InputError(
                    f"{path.name} holds weights for {header.game} {header.agent}, not for {game} {agent}"
                )
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{path.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes"
                )
            names = [name.removesuffix(".npy") for name in archive.namelist()]
            return Weights(
                path, header, {name: _read_array(archive, name) for name in names if name != _HEADER}
            )
    except InputError:
        raise
    except (KeyError, *_READ_ERRORS) as error:
        raise _damaged(path, str(error)) from None


def _read_header(path: Path, archive: zipfile.ZipFile) -> Header:
    document = None
    if f"{_HEADER}.npy" in archive.namelist():
        document = decode_json(_read_array(archive, _HEADER).tobytes(), f"the header of {path.name}")
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path.name} is not a Pentacade weights file")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path.name} comes from a newer version of Pentacade (weights version {quoted(version)}; "
            f"this one reads up to {VERSION}). Upgrade to open it"
        )
    return validated(Header, document, f"{path.name} is damaged: header")


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    member = archive.getinfo(f"{name}.npy")
    with archive.open(member) as file:
        # NumPy allocates whatever shape an array claims, so hold the claim against the bytes there are.
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if math.prod(shape) * dtype.itemsize > min(member.file_size, MAX_UNPACKED_BYTES):
            raise ValueError(f"array {quoted(name)} is shorter than it claims")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(f"the weights file {path.name} is damaged: {reason}")
