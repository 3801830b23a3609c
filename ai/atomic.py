"""Writes a file whole or not at all."""

import errno
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PAUSES_SECONDS = (0.01, 0.05, 0.1, 0.3, 0.5, 1)


class FileHeld(PermissionError):
    """A file could not be moved or replaced. Windows refuses that while another program has it open."""


def patiently(move: Callable[[], object]) -> None:
    """Tries a move until a virus scanner has had time to let go of the file. Raises FileHeld."""
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            move()
            return
        time.sleep(pause)
    raise FileHeld(errno.EACCES, "another program has it open, or it is read-only")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yields a file that replaces `path`, or what it links to, once the block ends without an error."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)
