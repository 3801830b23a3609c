"""The `kernel` decorator: Numba, with a cache that cannot go stale."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from ai.folders import kernel_folder

F = TypeVar("F", bound=Callable[..., Any])

_SHARED = Path(__file__).parent
_RULES = _SHARED.parents[1] / "games"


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


@cache
def _cache_folder(sources: Path) -> Path | None:
    """Numba notices changes only in a kernel's own file, so the folder is named for all that it can call."""
    game = sources.parent.name
    inputs = [
        *sources.glob("*.py"),
        *_SHARED.glob("*.py"),
        *_RULES.glob(f"{game}.py"),
        *_RULES.glob(f"{game}/*.py"),
    ]
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(inputs):
        digest.update(path.read_bytes())
    folder = kernel_folder() / f"{game}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None
