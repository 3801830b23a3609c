"""A bench in one of the server's workers, which plays on for a moment each time that it is asked."""

import json
import os
from pathlib import Path
from time import monotonic
from typing import Any

from ai.arena.executor import LocalExecutor, core_count
from ai.arena.outputs import Outputs
from ai.arena.plan import Plan
from ai.arena.report import to_html_body
from ai.arena.results import Document, Results
from ai.arena.run import Throttle, play_remaining
from ai.runtime.snapshot import Snapshots

MAX_SERVER_JOBS = 4
_ADVANCE_SECONDS = 0.3
_REPORT_SECONDS = 1


class Session:
    def start(self, plan: dict[str, Any], scratch: str) -> None:
        """Begins the run. `scratch` is a folder that the server removes."""
        self._snapshots = Snapshots(within=Path(scratch))
        self._results = Results(Plan(**plan).with_snapshots(self._snapshots))
        self._executor = LocalExecutor(
            min(max(core_count() - 1, 1), MAX_SERVER_JOBS)
        )  # One core is left to the rooms.
        self._playing = play_remaining(self._results, self._executor)
        self._reporting = Throttle(self._results, _REPORT_SECONDS)

    def advance(self) -> dict[str, Any]:
        """Plays on, and returns the count of finished games, and now and then a report on them."""
        until = monotonic() + _ADVANCE_SECONDS
        for _ in self._playing:
            if monotonic() > until:
                break
        report = None
        if self._reporting.is_due():
            report = to_html_body(self._document())
            self._reporting.done()
        return {"finished": self._results.finished, "report": report}

    def finish(self, files: dict[str, str]) -> str:
        """Stops playing, writes the files of these formats, and gives the last report."""
        self._executor.close()
        self._snapshots.close()
        document = self._document()
        Outputs(**{kind: Path(path) for kind, path in files.items()}).write(document)
        return to_html_body(document)

    def _document(self) -> Document:
        """Returns the results without the folders in which agents' files lie on the server."""
        text = json.dumps(self._results.document())
        for entrant in self._results.plan.entrants:
            if path := Path(entrant.source) if entrant.kind == "file" else entrant.file:
                text = text.replace(json.dumps(f"{path.parent}{os.sep}")[1:-1], "")
        document: Document = json.loads(text)
        return document
