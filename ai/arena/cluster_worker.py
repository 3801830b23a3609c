"""One bench's part on a Dask worker: its referees, and its copies of the agents' snapshots."""

import io
import json
import shutil
import tarfile
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock

from distributed import get_worker

from ai.arena.executor import Referees
from ai.arena.plan import Job
from ai.runtime import confinement
from ai.runtime.entrant import Entrant
from games.errors import InputError


class ClusterWorker:
    def __init__(self) -> None:
        self._referees = Referees()
        self._lock = Lock()
        self._folders: dict[str, Path] = {}

    def play(self, job_json: str, *archives: bytes | None) -> str:
        """Takes the agent's archive and the opponent's, and returns what was played as JSON."""
        job = Job(**json.loads(job_json))
        roles = zip(("agent", "opponent"), archives, strict=True)
        moved = {role: self._unpacked(getattr(job, role), archive) for role, archive in roles if archive}
        return json.dumps(self._referees.play(job.model_copy(update=moved)).model_dump(exclude_unset=True))

    def close(self) -> None:
        self._referees.close()
        with self._lock:
            while self._folders:
                shutil.rmtree(self._folders.popitem()[1], ignore_errors=True)

    def _unpacked(self, entrant: Entrant, packed: bytes) -> Entrant:
        snapshot, scratch = entrant.snapshot, get_worker().local_directory
        assert snapshot
        if entrant.kind == "file" and not entrant.trusted and not confinement.is_available():
            raise InputError("a worker of the cluster is on a system that cannot confine agents; add --trust")
        with self._lock:
            if snapshot.path not in self._folders:
                folder = Path(mkdtemp(dir=scratch)).resolve()
                with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
                    archive.extractall(folder / "agent", filter="data")
                self._folders[snapshot.path] = folder
            copy = self._folders[snapshot.path] / "agent" / Path(snapshot.path).name
        moved = snapshot.model_copy(update={"path": str(copy), "hidden": [*snapshot.hidden, scratch]})
        return entrant.model_copy(update={"snapshot": moved})


_workers: dict[str, ClusterWorker] = {}


def worker_of(bench: str) -> ClusterWorker:
    return _workers.setdefault(bench, ClusterWorker())
