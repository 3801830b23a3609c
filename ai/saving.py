"""Writes the files that a command was asked for. A failure is wrong input, and names the path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from ai.atomic import atomic_write
from games.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def save(path: Path, data: bytes) -> None:
    with writing(path), atomic_write(path) as file:
        file.write(data)


def check_writable(path: Path, *, is_folder: bool = False) -> None:
    """Refuses now what would otherwise fail after hours of work, or take the place of a pipe or a device."""
    with writing(path):
        if not is_folder and path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        folder = path if is_folder else path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
