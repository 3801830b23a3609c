"""Writes the files that a command was asked for. A failure is wrong input, and names the path."""

import glob
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

import click

from ai.atomic import FileHeld, atomic_write, patiently
from games.errors import InputError


class HeldError(InputError):
    """Another program has the file open, as Excel does for as long as it shows one."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = HeldError if isinstance(error, FileHeld) else InputError
        raise kind(f"cannot write {path}: {error.strerror}") from None


def save(path: Path, data: bytes) -> None:
    with writing(path), atomic_write(path) as file:
        file.write(data)


def write_or_divert(path: Path, write: Callable[[Path], object]) -> Path:
    """Writes a finished piece of work, beside its file if another program holds that. Returns where it is."""
    try:
        write(path)
    except HeldError:
        names = (path.with_name(f"{path.stem}.new{number or ''}{path.suffix}") for number in count())
        other = next(name for name in names if not os.path.lexists(name))
        write(other)
        click.echo(f"Another program has {path} open, so this one is {other}.", err=True)
        return other
    return path


def save_result(path: Path, data: bytes, *, keeps_earlier: bool = False) -> Path:
    """Does as `write_or_divert`, and if asked as `keep_earlier` first."""

    def write(target: Path) -> None:
        if keeps_earlier:
            keep_earlier(target)
        save(target, data)

    return write_or_divert(path, write)


def keep_earlier(*paths: Path) -> None:
    """Moves whichever of these files exist to the first free number, as `results.1.json`, and says so.

    Files that belong together get the same number, and their names must extend the first one's.
    """
    for number in count(1):
        first = paths[0].with_name(f"{paths[0].stem}.{number}{paths[0].suffix}")
        kept = [first.with_name(first.name + path.name.removeprefix(paths[0].name)) for path in paths]
        if not any(map(os.path.lexists, kept)):
            break
    for path, target in zip(paths, kept, strict=True):
        if path.is_file() and path.stat().st_size:
            with writing(target):
                # A link stays where it is, since the new file is written through it.
                patiently(partial(shutil.copy2 if path.is_symlink() else Path.replace, path, target))
            click.echo(f"Kept the earlier {path} as {target}.", err=True)


def earlier_versions(path: Path) -> list[Path]:
    """Returns the files that `keep_earlier` has made of this one."""
    return list(path.parent.glob(f"{glob.escape(path.stem)}.[0-9]*{glob.escape(path.suffix)}"))


def check_writable(path: Path, *, is_folder: bool = False) -> None:
    """Refuses now what would otherwise fail after hours of work, or take the place of a pipe or a device."""
    with writing(path):
        if not is_folder and path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        folder = path if is_folder else path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
