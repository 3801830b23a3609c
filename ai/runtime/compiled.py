"""Tells which built-in agents have kernels, and whether the cache holds them, without importing Numba."""

import hashlib
import shutil
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ai.agent import Agent
from ai.folders import CODE_FOLDER, kernel_folder
from ai.registry import agents_of, folder_of


@cache
def has_kernels(game: str, name: str) -> bool:
    """Tells whether a built-in agent may have kernels to load, which it does as it prepares."""
    return agents_of(game)[name].prepare is not Agent.prepare and (folder_of(game) / "kernels").is_dir()


def needs_compiling(game: str, name: str) -> bool:
    return has_kernels(game, name) and not _marker(game, name).exists()


def note_compiled(game: str, name: str) -> None:
    """Records that the agent has prepared, which leaves its kernels in the cache."""
    if needs_compiling(game, name):
        with suppress(OSError):
            _marker(game, name).mkdir(parents=True)


def forget_kernels(game: str) -> None:
    for folder in kernel_folder().glob(f"{folder_of(game).name}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _marker(game: str, name: str) -> Path:
    return kernel_folder() / f"{folder_of(game).name}-{name}-ready-{_sources_digest(game)}"


@cache
def _sources_digest(game: str) -> str:
    """Returns a hash of the path and the time of each possible source of the game's kernels."""
    folders = folder_of(game), CODE_FOLDER / "ai" / "kernels", CODE_FOLDER / "games"
    stamps = [(path, path.stat().st_mtime_ns) for folder in folders for path in sorted(folder.rglob("*.py"))]
    return hashlib.sha256(repr((sys.version, version("numba"), stamps)).encode()).hexdigest()[:16]
