"""One bench's presence on a Dask worker: its referees, and its copies of users' files."""

import io
import json
import shutil
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from zipfile import ZipFile

from distributed import get_worker

from ai.arena.plan import Job
from ai.arena.venue import Referees
from ai.outside.entrant import Entrant
from ai.spec import WEIGHTS


class Outpost:
    def __init__(self) -> None:
        self._referees = Referees()
        self._lock = Lock()
        self._copies: dict[Path, Path] = {}

    def play(self, job_json: str, *parcels: bytes | None) -> str:
        """Takes the agent's parcel and the opponent's, and gives what was played as JSON."""
        job = Job(**json.loads(job_json))
        moved = {}
        for role, parcel in zip(("agent", "opponent"), parcels, strict=True):
            if parcel:
                moved[role] = self._with_copy(getattr(job, role), parcel)
        answer = json.dumps(self._referees.play(job.model_copy(update=moved)).model_dump(exclude_unset=True))
        for original, copy in list(self._copies.items()):  # Tracebacks should name the user's own files.
            answer = answer.replace(_as_in_json(copy.parent), _as_in_json(original.parent))
        return answer

    def close(self) -> None:
        self._referees.close()
        with self._lock:
            while self._copies:
                shutil.rmtree(self._copies.popitem()[1].parent, ignore_errors=True)

    def _with_copy(self, entrant: Entrant, parcel: bytes) -> Entrant:
        assert entrant.file
        with self._lock:
            if entrant.file not in self._copies:
                folder = Path(mkdtemp(dir=get_worker().local_directory))
                with ZipFile(io.BytesIO(parcel)) as archive:
                    archive.extractall(folder)
                    self._copies[entrant.file] = folder / archive.namelist()[0]
            copy = str(self._copies[entrant.file])
        if entrant.kind == "file":
            return entrant.model_copy(update={"source": copy})
        return entrant.model_copy(update={"values": entrant.values | {WEIGHTS: copy}})


_outposts: dict[str, Outpost] = {}


def outpost_of(bench: str) -> Outpost:
    return _outposts.setdefault(bench, Outpost())


def _as_in_json(path: Path) -> str:
    return json.dumps(str(path))[1:-1]
