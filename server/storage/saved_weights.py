"""Weights that were saved in the lab.

The database holds them, for every server. Each server keeps a copy of each as a file in its data folder,
where workers and the command line find it, and takes in any other weights file that it finds there.
"""

import re
import secrets
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from ai.atomic import atomic_write
from ai.folders import saved_weights_folder
from ai.registry import PACKAGES, trainers_of
from ai.spec import SAVED_NAME, saved_weights
from games.errors import InputError, quoted
from games.rules import Settings
from server import runtime
from server.errors import NotFound
from server.storage import schema
from server.storage.database import Database
from server.storage.upserts import insert_new

MAX_SAVED = 200
MAX_STORED_BYTES = 64 * 2**20
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
"""Windows gives these names to devices, whatever follows the dot."""
_TABLE = schema.saved_weights


class Saved(NamedTuple):
    id: str
    game: str
    agent: str
    name: str
    visitor: str | None
    """Nobody owns what was found as a file."""
    settings: Settings
    """Those of the game in which they were trained."""
    folded_name: str | None
    """Some file systems ignore case. Deleting clears it, which frees the name."""


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not SAVED_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise InputError(f"{quoted(name)} cannot be a name: use up to 40 letters, digits, spaces, - and _")
    return name


class SavedWeights:
    """Each method raises Unavailable if the database fails."""

    def __init__(self, database: Database, data: Path, on_change: Callable[[], None] = lambda: None) -> None:
        self._database, self._data, self._on_change = database, data, on_change
        self._learners = [(game, agent) for game in PACKAGES for agent in trainers_of(game)]
        self._syncing = runtime.new_lock()
        self._synced: tuple[list[Saved], list[Path]] | None = ([], [])

    def all(self) -> list[Saved]:
        return [saved for saved in self._database.browse(_list) if saved.folded_name]

    def find(self, key: str) -> Saved:
        if found := next((saved for saved in self.all() if saved.id == key), None):
            return found
        raise NotFound("those weights are not in the lab; they may have been deleted")

    def read(self, saved: Saved) -> bytes:
        query = select(_TABLE.c.data).where(_TABLE.c.id == saved.id)
        return self._database.browse(lambda connection: bytes(connection.execute(query).scalar_one()))

    def save(self, visitor: str, game: str, agent: str, name: str, settings: Settings, data: bytes) -> Saved:
        """A name is never written over. Raises InputError."""
        name = checked_name(name)
        self.sync()
        taken = {each.casefold() for each in runtime.off_hub(saved_weights, self._data, game, agent)}
        if len(taken) >= MAX_SAVED:
            raise InputError(f"{agent} already has {MAX_SAVED} saved weights, which is the limit")
        saved = Saved(secrets.token_hex(10), game, agent, name, visitor, settings, name.casefold())
        if saved.folded_name in taken or not self._add(saved, data):
            raise InputError(f"the name {quoted(name)} is taken; choose another")
        self.sync()
        return saved

    def delete(self, saved: Saved) -> None:
        """The row stays, emptied, to tell the other servers to remove their copies."""
        emptied = update(_TABLE).where(_TABLE.c.id == saved.id).values(folded_name=None, data=b"")
        self._database.run(lambda connection: connection.execute(emptied))
        self.sync()

    def sync(self) -> None:
        """Makes the folder and the database agree. What the disk refuses is tried again next time."""
        with self._syncing:
            if (found := self._survey()) == self._synced:
                return
            with suppress(OSError):
                self._reconcile(*found)
                self._synced = found if found == self._survey() else None
                self._on_change()

    def _survey(self) -> tuple[list[Saved], list[Path]]:
        return self._database.browse(_list), runtime.off_hub(self._files)

    def _reconcile(self, rows: list[Saved], files: list[Path]) -> None:
        deleted = {saved.id for saved in rows if not saved.folded_name}
        stored = {(saved.game, saved.agent, saved.folded_name): saved for saved in rows if saved.folded_name}
        for path, marked in zip(files, runtime.off_hub(lambda: list(map(_marked_id, files))), strict=True):
            game, agent = path.parts[-3:-1]
            if marked in deleted:
                runtime.off_hub(_remove, path)
            elif saved := stored.pop((game, agent, path.stem.casefold()), None):
                if marked != saved.id:
                    runtime.off_hub(_write, _marker(path), saved.id.encode())
            elif not self._database.problem:  # Or the real database may know the file, and its owner.
                self._take_in(path, game, agent)
        for saved in stored.values():
            path = saved_weights_folder(self._data, saved.game, saved.agent) / f"{saved.name}.npz"
            if data := self.read(saved):
                runtime.off_hub(_write, _marker(path), saved.id.encode())
                runtime.off_hub(_write, path, data)

    def _take_in(self, path: Path, game: str, agent: str) -> None:
        """A file that is damaged or too large stays this server's own."""

        def read() -> tuple[Settings, bytes] | None:
            from ai.training.weights import load_weights  # It imports NumPy.

            with suppress(InputError, OSError):
                if path.stat().st_size <= MAX_STORED_BYTES:
                    return load_weights(path, game, agent).header.settings, path.read_bytes()
            return None

        if found := runtime.off_hub(read):
            saved = Saved(secrets.token_hex(10), game, agent, path.stem, None, found[0], path.stem.casefold())
            if self._add(saved, found[1]):
                runtime.off_hub(_write, _marker(path), saved.id.encode())

    def _add(self, saved: Saved, data: bytes) -> bool:
        """Returns False if the name is taken."""

        def add(connection: Connection) -> bool:
            insert_new(connection, _TABLE, [saved._asdict() | {"data": data}])
            return connection.scalar(select(_TABLE.c.id).where(_TABLE.c.id == saved.id)) is not None

        return self._database.run(add)

    def _files(self) -> list[Path]:
        with suppress(OSError):
            return [path for each in self._learners for path in saved_weights(self._data, *each).values()]
        return []


def _list(connection: Connection) -> list[Saved]:
    query = select(*(_TABLE.c[name] for name in Saved._fields)).order_by(_TABLE.c.name, _TABLE.c.id)
    return [Saved(*row) for row in connection.execute(query)]


def _marker(path: Path) -> Path:
    """Returns the file that names the row of which a weights file is a copy."""
    return path.with_name(f".{path.stem}.id")


def _marked_id(path: Path) -> str | None:
    with suppress(OSError, UnicodeError):
        return _marker(path).read_text("ascii")
    return None


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    _marker(path).unlink(missing_ok=True)
