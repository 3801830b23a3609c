"""One bench's part on a Dask worker: its referees, and its copies of the agents' snapshots."""

import io
import json
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from threading import Event, Lock, Thread

from distributed import Client, get_worker

from ai.arena.executor import Referees
from ai.arena.plan import Job
from ai.runtime import confinement
from ai.runtime.entrant import Entrant
from games.errors import InputError

CHECK_SECONDS = 2


class ClusterWorker:
    def __init__(self, bench: str) -> None:
        """`bench` is the id of the Dask client that sends the jobs."""
        self._bench = bench
        self._referees = Referees()
        self._watcher: Thread | None = None
        self._closed = Event()
        self._lock = Lock()
        self._folders: dict[str, Path] = {}

    def play(self, job_json: str, *archives: bytes | None) -> str:
        """Takes the agent's archive and the opponent's, and returns what was played as JSON."""
        with self._lock:
            if not self._watcher:
                self._watcher = Thread(target=self._watch, args=[get_worker().scheduler.address], daemon=True)
                self._watcher.start()
        job = Job(**json.loads(job_json))
        roles = zip(("agent", "opponent"), archives, strict=True)
        moved = {role: self._unpacked(getattr(job, role), archive) for role, archive in roles if archive}
        return json.dumps(self._referees.play(job.model_copy(update=moved)).model_dump(exclude_unset=True))

    def close(self) -> None:
        self._closed.set()
        self._referees.close()
        with self._lock:
            while self._folders:
                shutil.rmtree(self._folders.popitem()[1], ignore_errors=True)

    def _watch(self, scheduler: str) -> None:
        """Closes once the bench has left the cluster, since one that is killed cannot say so."""
        bench = self._bench
        if self._closed.wait(CHECK_SECONDS):
            return
        with suppress(OSError), Client(scheduler, set_as_default=False) as client:
            while client.run_on_scheduler(lambda dask_scheduler: bench in dask_scheduler.clients):
                if self._closed.wait(CHECK_SECONDS):
                    return
        self.close()

    def _unpacked(self, entrant: Entrant, packed: bytes) -> Entrant:
        snapshot, scratch = entrant.snapshot, get_worker().local_directory
        assert snapshot
        if entrant.kind == "file" and not entrant.trusted and not confinement.is_available():
            raise InputError("a worker of the cluster is on a system that cannot confine agents; add --trust")
        with self._lock:
            if snapshot.path not in self._folders:
                folder = Path(mkdtemp(dir=scratch)).resolve()
                with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
                    # Debian 12's Python is older than these filters.
                    archive.extraction_filter = getattr(tarfile, "data_filter", None)
                    archive.extractall(folder / "agent")
                self._folders[snapshot.path] = folder
            copy = self._folders[snapshot.path] / "agent" / Path(snapshot.path).name
        moved = snapshot.model_copy(update={"path": str(copy), "hidden": [*snapshot.hidden, scratch]})
        return entrant.model_copy(update={"snapshot": moved})


_workers: dict[str, ClusterWorker] = {}


def worker_of(bench: str) -> ClusterWorker:
    return _workers.setdefault(bench, ClusterWorker(bench))
