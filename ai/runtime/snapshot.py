"""Copies an agent's files when a run begins, so that every game plays the same version of it."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir, mkdtemp

from ai.folders import cache_folder, data_folder
from ai.runtime import folder
from ai.runtime.entrant import Entrant, Snapshot
from ai.runtime.limits import in_mebibytes
from games.errors import InputError

MAX_AGENT_BYTES = 2 * 2**30


class Snapshots:
    """A temporary folder of copies. No copy holds a `hidden` file, such as one that the run writes."""

    def __init__(self, hidden: Iterable[Path] = (), within: Path | None = None) -> None:
        self._root = TemporaryDirectory(
            prefix=folder.TEMPORARY_PREFIX, dir=within, ignore_cleanup_errors=True
        )
        self.hidden = {
            path.resolve() for path in (*hidden, data_folder(), cache_folder(), Path(gettempdir()))
        }
        self._copies: dict[tuple[Path, folder.Stamp | None], Path] = {}

    def take(self, entrant: Entrant, rivals: Iterable[Path] = ()) -> Entrant:
        """Returns the entrant with a snapshot, if it has files. `rivals` are the run's other agents."""
        if (main := entrant.file) is None:
            return entrant
        copy = Path(mkdtemp(dir=self._root.name)).resolve() / "agent" / main.name
        problem, imports, fingerprint = "", [], _digest([main])
        try:
            if entrant.kind == "built-in":
                self._copy(main, copy)
                fingerprint = _digest([copy])
            else:
                others = set() if entrant.trusted else {path.resolve() for path in rivals} - {main.resolve()}
                needed = self._copy_agent(entrant, main, copy.parent, self.hidden | others)
                code = folder.code_files(copy)
                # A trusted agent reads its data where it lies, and may well write there too.
                data = [
                    path
                    for path in (folder.program_files(copy, needed) if entrant.trusted else needed)
                    if path not in code
                ]
                fingerprint = _digest(code) + (_digest(data) if data else "")
                imports = folder.imported_modules(code)
        except OSError as error:
            problem = f"cannot read {Path(error.filename or main).name}: {error.strerror}"
        except InputError as error:
            problem = str(error)
        hidden = {*self.hidden, main.parent.resolve(), Path(entrant.source).parent.resolve()}
        snapshot = Snapshot(
            path=str(copy),
            fingerprint=fingerprint,
            imports=imports,
            hidden=sorted(map(str, hidden)),
            problem=problem,
        )
        return entrant.model_copy(update={"snapshot": snapshot})

    def take_all(self, entrants: Collection[Entrant]) -> list[Entrant]:
        """Returns the entrants of one run, each with a snapshot."""
        rivals = [Path(entrant.source) for entrant in entrants if entrant.kind == "file"]
        return [entrant if entrant.snapshot else self.take(entrant, rivals) for entrant in entrants]

    def close(self) -> None:
        self._root.cleanup()

    def _copy_agent(self, entrant: Entrant, main: Path, target: Path, hidden: set[Path]) -> list[Path]:
        """Returns the copies of the files that it is known to need."""
        needed = folder.needed_files(Path(entrant.source), hidden)
        if len(needed) > folder.MAX_FILES or folder.size_of(needed) > MAX_AGENT_BYTES:
            raise InputError(
                f"it is over the limit of {folder.MAX_FILES:,} files or {in_mebibytes(MAX_AGENT_BYTES)}"
            )
        shared = [] if entrant.has_own_folder else folder.shared_files(main.parent, hidden)
        # A link must not bring in a file that the agent could not otherwise read.
        home = main.parent.resolve()
        allowed = {home / path.relative_to(main.parent) for path in (*needed, *shared)}
        copies = {
            path: target / path.relative_to(main.parent)
            for path in (main, *needed, *shared)
            if (path.resolve() in allowed and os.access(path, os.R_OK))
            or entrant.trusted
            or (path == main and not entrant.has_own_folder)
        }
        if main not in copies:
            raise InputError(f"{main.name} cannot be read, or is a link to a file outside its folder")
        for path, copy in copies.items():
            self._copy(path, copy)
        return [copies[path] for path in needed if path in copies]

    def _copy(self, path: Path, copy: Path) -> None:
        """Agents that share a file share one copy of it."""
        copy.parent.mkdir(parents=True, exist_ok=True)
        version = path, folder.stamp(path)
        try:
            copy.hardlink_to(self._copies[version])
        except (KeyError, OSError):
            self._copies[version] = Path(shutil.copy2(path, copy))


def _digest(files: Collection[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(b"unreadable")
    return digest.hexdigest()[:16]
