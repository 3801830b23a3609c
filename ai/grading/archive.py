"""Unpacks users' zip files, within bounds."""

import lzma
import shutil
import stat
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from tempfile import mkdtemp
from zipfile import BadZipFile, ZipFile, ZipInfo

from ai.runtime.limits import in_mebibytes
from games.errors import InputError, quoted

MAX_UNPACKED_BYTES = 2 * 2**30
"""For a class's zip, and the zips in it, together."""
MAX_SUBMISSION_BYTES = 256 * 2**20
MAX_ENTRIES = 50_000

_BLOCK_BYTES = 4096
"""What a file or a folder takes on a disk, at the least."""
_MAX_DEPTH = 32
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


class Unpacker:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._bytes_left = scratch, MAX_UNPACKED_BYTES

    def unpack(self, path: Path, max_bytes: int = MAX_UNPACKED_BYTES) -> Path:
        """Returns a new folder that holds a zip's ordinary files. Raises InputError."""
        target = Path(mkdtemp(dir=self._scratch))
        try:
            with ZipFile(path) as archive:
                entries = [(entry, _parts(entry)) for entry in archive.infolist()]
                self._reserve(entries, max_bytes)
                for entry, parts in entries:
                    _extract(archive, entry, target.joinpath(*parts))
        except (BadZipFile, EOFError, NotImplementedError, ValueError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{path.name} cannot be unpacked: {error}") from None
        except OSError as error:
            raise InputError(f"{path.name} cannot be unpacked: {error.strerror or error}") from None
        return target

    def _reserve(self, entries: list[tuple[ZipInfo, tuple[str, ...]]], max_bytes: int) -> None:
        """The sizes can be believed, since zipfile reads no more of an entry than it declares."""
        if len(entries) > MAX_ENTRIES:
            raise InputError(f"it holds more than the limit of {MAX_ENTRIES:,} files")
        paths = {parts[: depth + 1] for _, parts in entries for depth in range(len(parts))}
        size = sum(entry.file_size for entry, _ in entries) + _BLOCK_BYTES * len(paths)
        if size > max_bytes:
            raise InputError(f"it holds more than the limit of {in_mebibytes(max_bytes)}")
        if size > self._bytes_left:
            raise InputError(f"the class's zips hold more than {in_mebibytes(MAX_UNPACKED_BYTES)} together")
        self._bytes_left -= size


def _parts(entry: ZipInfo) -> tuple[str, ...]:
    """Returns the steps of an entry's path, with either kind of slash. It refuses one that leads outside."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    path = PureWindowsPath(name.rstrip("/\\"))  # Some archivers list the top folder, as a bare slash.
    if any(part == ".." or PureWindowsPath(part).anchor for part in path.parts):
        raise InputError(f"its entry {quoted(name)} leads outside it")
    if len(path.parts) > _MAX_DEPTH:
        raise InputError(f"its entry {quoted(name)} is more than {_MAX_DEPTH} folders deep")
    return path.parts


def _extract(archive: ZipFile, entry: ZipInfo, path: Path) -> None:
    mode = entry.external_attr >> 16
    if entry.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
    elif entry.flag_bits & _ENCRYPTED_FLAG:
        raise InputError("it needs a password")
    elif not stat.S_ISLNK(mode):
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)
        # Many archivers drop the mark of a program, and it would then not start.
        path.chmod(0o700)
