"""Plays jobs on the workers of a Dask cluster. Dask plays a lost worker's jobs again elsewhere."""

import io
import json
import secrets
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from distributed import Client

from ai.arena.plan import Job, Plan
from ai.arena.rows import Played
from ai.folders import CODE_FOLDER
from ai.outside.entrant import Entrant
from ai.outside.sources import code_files, data_files
from games.errors import InputError, quoted

MAX_PARCEL_BYTES = 256 * 2**20
CONNECT_SECONDS = 10

_RETRIES = 3
_RECOUNT_SECONDS = 5


class ClusterVenue:
    def __init__(self, plan: Plan, address: str) -> None:
        parcels = {entrant.file: _pack(entrant, entrant.file) for entrant in plan.entrants if entrant.file}
        self._address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        # Tasks rather than scattered data, which would be lost with the worker that held it.
        self._parcels = {file: self._client.submit(bytes, parcel) for file, parcel in parcels.items()}
        self._bench = secrets.token_hex(8)
        self._task = _on_worker(self._bench, "play")
        self._threads, self._counted_at = self._count_threads(), monotonic()
        if not self._threads:
            print(f"Waiting for a worker to join {address}.", file=sys.stderr)

    @property
    def backlog(self) -> int:
        if monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._threads, self._counted_at = self._count_threads(), monotonic()
        return 4 * max(self._threads, 1)

    def submit(self, job: Job) -> Future[Played]:
        parcels = [
            entrant and entrant.file and self._parcels[entrant.file] for entrant in (job.agent, job.opponent)
        ]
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
            task = self._client.submit(self._task, text, *parcels, pure=False, retries=_RETRIES)
        except Exception:
            raise self._lost() from None
        task.add_done_callback(deliver)
        return played

    def close(self) -> None:
        with suppress(Exception):  # Dask cannot cancel a running task, and a game may never end by itself.
            self._client.run(
                _on_worker(self._bench, "close"), on_error="ignore", callback_timeout=CONNECT_SECONDS
            )
        self._client.close()

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception:
            raise self._lost() from None

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}; --resume can continue a --json file")


def _on_worker(bench: str, method: str) -> Callable[..., Any]:
    """Calls a method of the bench's `Outpost`.

    A nested function travels by value, so the scheduler needs no copy of the arcade to pass it on.
    """
    checkout = str(CODE_FOLDER)

    def pentacade(*arguments: Any) -> Any:
        if checkout not in sys.path:
            sys.path.append(checkout)  # For a worker that shares our disk and has nothing installed.
        from ai.arena.outpost import outpost_of

        return getattr(outpost_of(bench), method)(*arguments)

    return pentacade


def _pack(entrant: Entrant, main: Path) -> bytes:
    """A zip of the files that a worker needs, with the main one first."""
    paths = dict.fromkeys([*code_files(main), *data_files(main)] if entrant.kind == "file" else [main])
    parcel = io.BytesIO()
    try:
        if sum(path.stat().st_size for path in paths) > MAX_PARCEL_BYTES:
            raise InputError(f"the files of {entrant.label} are over the limit of {MAX_PARCEL_BYTES:,} bytes")
        with ZipFile(parcel, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in paths:
                archive.write(path, path.relative_to(main.parent))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    return parcel.getvalue()
