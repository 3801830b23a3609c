"""The `kernel` decorator: Numba, with a cache that cannot go stale."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from ai.folders import kernel_folder

F = TypeVar("F", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from ((?:ai|games)\b[\w.]*) import", re.MULTILINE)


def kernel(function: F) -> F:
    """Compiles a function that lives in a game's `kernels` folder."""
    return _compile(function)


def inline_kernel(function: F) -> F:
    """A small kernel that is always merged into its callers."""
    return _compile(function, forceinline=True)


def bare_kernel(function: F) -> F:
    """A kernel that allocates nothing, and so is spared counting references to its arrays on every call."""
    return _compile(function, _nrt=False)


def _compile(function: F, **options: Any) -> F:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    folder = _cache_folder(Path(function.__code__.co_filename).parent)
    if folder and not numba.config.DISABLE_JIT:
        numba.config.CACHE_DIR = str(folder)
        dispatcher._cache = _ForgivingCache(function)
    return cast(F, dispatcher)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged entry or a full disk costs a compilation, not the game."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def reachable_sources(folder: Path) -> set[Path]:
    """A folder's modules and all that they import from this project, whose constants a kernel may hold."""
    found: set[Path] = set()
    pending = list(folder.glob("*.py"))
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            for module in _OWN_IMPORT.findall(path.read_text("utf-8")):
                place = _ROOT.joinpath(*module.split("."))
                pending += place.glob("*.py") if place.is_dir() else [place.with_suffix(".py")]
    return found


@cache
def _cache_folder(sources: Path) -> Path | None:
    """Numba notices changes only in a kernel's own file, so the folder is named for all that it can call."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(reachable_sources(sources)):
        digest.update(path.read_bytes())
    folder = kernel_folder() / f"{sources.parent.name}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None
