"""Keeps a second server out of a data folder, where each would write over the other's games."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from games.errors import InputError


@contextmanager
def exclusive_use(folder: Path) -> Iterator[Callable[[str], None]]:
    """Yields a function that takes this server's URL, for a second server to name. Raises InputError.

    The system lets go of the lock when the process ends, however it ends.
    """
    note = folder / "server.txt"

    def leave_note(url: str) -> None:
        with suppress(OSError):
            note.write_text(f"at {url} (process {os.getpid()})", encoding="utf-8")

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / "server.lock", blocking=False))
        except Timeout:
            first = "that is starting"
            with suppress(OSError):
                first = note.read_text(encoding="utf-8")
            raise InputError(
                f"the data folder {folder} is in use by the Pentacade {first}. "
                "Use that one, stop it, or give this one a folder of its own with --data"
            ) from None
        except OSError:
            pass  # Nothing can be written here, which the database reports.
        with suppress(OSError):
            note.unlink()
        yield leave_note
