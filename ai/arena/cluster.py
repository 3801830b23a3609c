"""Plays jobs on the workers of a Dask cluster. Dask plays a lost worker's jobs again elsewhere."""

import io
import json
import sys
import tarfile
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

from distributed import Client

from ai.arena.plan import Job
from ai.arena.rows import Played
from ai.folders import IMPORT_FOLDER
from ai.runtime.entrant import Entrant
from ai.runtime.folder import size_of
from games.errors import InputError, quoted

MAX_ARCHIVE_BYTES = 256 * 2**20
CONNECT_SECONDS = 10

_RETRIES = 3
_RECOUNT_SECONDS = 5


class ClusterExecutor:
    def __init__(self, entrants: Iterable[Entrant], address: str) -> None:
        """The files of `entrants` are sent at once, and those of any other agent with its first job."""
        snapshots = [(each, each.snapshot.path) for each in entrants if each.snapshot]
        archives = {path: _pack(entrant, Path(path).parent) for entrant, path in snapshots}
        self._address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        # Tasks rather than scattered data, which would be lost with the worker that held it.
        self._archives = {path: self._client.submit(bytes, archive) for path, archive in archives.items()}
        self._bench = self._client.id
        self._task = _on_worker(self._bench, "play")
        self.threads, self._counted_at = self._count_threads(), monotonic()
        if not self.threads:
            print(f"Waiting for a worker to join {address}.", file=sys.stderr)

    @property
    def backlog(self) -> int:
        if monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self.threads, self._counted_at = self._count_threads(), monotonic()
        return 4 * max(self.threads, 1)

    def submit(self, job: Job) -> Future[Played]:
        archives = [each and self._archive_of(each) for each in (job.agent, job.opponent)]
        played: Future[Played] = Future()

        def deliver(task: Any) -> None:
            if task.cancelled():
                played.set_exception(self._lost())
                return
            try:
                played.set_result(Played(**json.loads(task.result())))
            except BaseException as error:
                cause = (
                    f"the cluster at {self._address} could not play a game: {type(error).__name__}: {error}"
                )
                played.set_exception(error if isinstance(error, InputError) else InputError(cause))

        try:
            text = json.dumps(job.model_dump())
            task = self._client.submit(self._task, text, *archives, pure=False, retries=_RETRIES)
        except Exception:
            raise self._lost() from None
        task.add_done_callback(deliver)
        return played

    def play(self, job: Job) -> Played:
        return self.submit(job).result()

    def close(self) -> None:
        with suppress(Exception):  # Dask cannot cancel a running task, and a game may never end by itself.
            self._client.run(
                _on_worker(self._bench, "close"), on_error="ignore", callback_timeout=CONNECT_SECONDS
            )
        self._client.close()

    def _archive_of(self, entrant: Entrant) -> object:
        if entrant.snapshot and (path := entrant.snapshot.path) not in self._archives:
            self._archives[path] = self._client.submit(bytes, _pack(entrant, Path(path).parent))
        return entrant.snapshot and self._archives[entrant.snapshot.path]

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception:
            raise self._lost() from None

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}; --resume can continue a --json file")


def _on_worker(bench: str, method: str) -> Callable[..., Any]:
    """Calls a method of the bench's `ClusterWorker`.

    A nested function travels by value, so the scheduler needs no copy of the arcade to pass it on.
    """
    checkout = str(IMPORT_FOLDER)

    def pentacade(*arguments: Any) -> Any:
        if checkout not in sys.path:
            sys.path.append(checkout)  # For a worker that shares our disk and has nothing installed.
        from ai.arena.cluster_worker import worker_of

        return getattr(worker_of(bench), method)(*arguments)

    return pentacade


def _pack(entrant: Entrant, folder: Path) -> bytes:
    """Returns an archive of a snapshot's folder."""
    if size_of(list(folder.rglob("*"))) > MAX_ARCHIVE_BYTES:
        raise InputError(f"the files of {entrant.label} are over the limit of {MAX_ARCHIVE_BYTES:,} bytes")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for path in folder.glob("*"):
            archive.add(path, path.name)
    return packed.getvalue()
