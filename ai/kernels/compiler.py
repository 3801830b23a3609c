"""The `kernel` decorator: Numba, with a cache that cannot go stale."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher

from ai.folders import CODE_FOLDER, MODULE_PREFIX, kernel_folder

F = TypeVar("F", bound=Callable[..., object])

_OWN_IMPORT = re.compile(rf"^from {MODULE_PREFIX}((?:ai|games)\b[\w.]*) import", re.MULTILINE)


def kernel(function: F) -> F:
    """Compiles a function when it is first called. It may allocate nothing: callers pass in its arrays."""
    return _compile(function)


def inline_kernel(function: F) -> F:
    """Compiles a small kernel that is always merged into the kernels that call it."""
    return _compile(function, forceinline=True)


def _compile(function: F, **options: bool) -> F:
    if numba.config.DISABLE_JIT:
        return function
    # Without its runtime (NRT), Numba does not count references to arrays on every call.
    shared = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, **options}
    entry = _EntryPoint(function, targetoptions={**shared, "nogil": True})
    entry.callee = _Callee(function, targetoptions={**shared, "no_cpython_wrapper": True})
    if folder := _cache_folder(Path(function.__code__.co_filename).parent):
        # The setting is global, and the user's own cached functions read it too.
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            entry._cache = _ForgivingCache(function)
        finally:
            numba.config.CACHE_DIR = users_folder
    return cast(F, entry)


class _Callee(CPUDispatcher):  # type: ignore[misc]
    """A kernel as other kernels call it. It needs no wrapper for Python, and is cached as part of them."""

    def get_call_template(self, args: tuple[object, ...], kws: object) -> object:
        # Numba would compile the function once more for each constant that it is called with.
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class _EntryPoint(CPUDispatcher):  # type: ignore[misc]
    """A kernel as Python calls it. Most never are, and so this form of them is never compiled."""

    callee: _Callee

    @property
    def _numba_type_(self) -> object:
        return numba.types.Dispatcher(self.callee)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged entry or a full disk costs a compilation, not the game."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def reachable_sources(folder: Path) -> set[Path]:
    """Returns a folder's modules and all that they import from the project, as a kernel may hold any."""
    found: set[Path] = set()
    pending = list(folder.glob("*.py"))
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            for module in _OWN_IMPORT.findall(path.read_text("utf-8")):
                place = CODE_FOLDER.joinpath(*module.split("."))
                pending += place.glob("*.py") if place.is_dir() else [place.with_suffix(".py")]
    return found


@cache
def _cache_folder(sources: Path) -> Path | None:
    """Returns a folder named for all that these kernels can call. Numba checks only a kernel's own file."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(reachable_sources(sources)):
        digest.update(path.read_bytes())
    folder = kernel_folder() / f"{sources.parent.name}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None
