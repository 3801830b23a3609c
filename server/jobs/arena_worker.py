"""An arena run in a worker, which plays on for a moment each time that it is asked."""

import gzip
import hashlib
import json
import os
import shutil
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import Any

from ai.arena.command_line import open_executor
from ai.arena.document import Document, GameEntry
from ai.arena.executor import core_count
from ai.arena.plan import Plan
from ai.arena.report import to_html, to_html_body
from ai.arena.results import Results, to_json
from ai.arena.run import Throttle, play_remaining
from ai.arena.spreadsheet import to_csv
from ai.runtime.snapshot import Snapshots
from ai.saving import save
from server.jobs import arena_files as files

MAX_JOBS = 4
_ADVANCE_SECONDS = 0.3
_REPORT_SECONDS = 1
_LISTED = ("seed", "seat", "opponent", "outcome", "forfeit", "score", "moves", "replay")
_WITHHELD = "only the server's host sees the details"


class Session:
    def start(self, plan: dict[str, Any], run: str, folder: str, scratch: str, cluster: str | None) -> int:
        """Begins a run, or continues from the results in `folder`. Returns its count of finished games."""
        self._folder, self._new_replays = Path(folder), Path(scratch, "replays")
        self._replay_address = files.replay_address(run)
        self._snapshots = Snapshots(within=Path(scratch))
        self._results = Results(Plan(**plan).with_snapshots(self._snapshots))
        if (earlier := self._folder / files.results("json", with_output=True)).exists():
            self._results.resume(earlier)
        # One core is left to the rooms.
        self._executor = open_executor(self._results.plan, min(max(core_count() - 1, 1), MAX_JOBS), cluster)
        self._playing = play_remaining(self._results, self._executor, self._new_replays)
        self._reporting = Throttle(self._results, _REPORT_SECONDS)
        self._listed: dict[int, int] = {}
        next(self._playing, None)
        # While the first games are played. It is slow, and the throttle would take that for a report's cost.
        import_module("ai.arena.statistics")
        return self._results.finished

    def advance(self) -> dict[str, int]:
        """Plays on. Returns the count of finished games, and whether it has written the files again."""
        until = monotonic() + _ADVANCE_SECONDS
        for _ in self._playing:
            if monotonic() > until:
                break
        if is_due := self._reporting.is_due() and self._results.finished < self._results.total:
            self._write()
            self._reporting.done()
        return {"finished": self._results.finished, "written": is_due}

    def finish(self) -> None:
        """Stops playing and writes the files."""
        self._executor.close()
        self._snapshots.close()
        if self._results.finished:
            self._write()

    def _write(self) -> None:
        document = self._results.document()
        for index, agent in enumerate(document["agents"]):
            self._keep_games(index, agent["games"])
        document = self._without_folders(document)
        self._write_results(document, with_output=True)
        for agent in document["agents"]:
            for game in agent["games"]:
                _withhold(game)
        self._write_results(document, with_output=False)

    def _keep_games(self, agent: int, games: list[GameEntry]) -> None:
        """Gives each game the address of its replay, and writes the list that the page shows."""
        for game in games:
            if game["replay"] and not game["replay"].startswith(self._replay_address):
                game["replay"] = self._replay_address + self._keep_replay(Path(game["replay"]))
        if self._listed.get(agent) != len(games):
            listed = [{name: game.get(name) for name in _LISTED} for game in games]
            save(self._folder / files.games(agent), json.dumps({"games": listed}).encode())
            self._listed[agent] = len(games)

    def _keep_replay(self, new: Path) -> str:
        """Packs a replay into the run's folder, unless that is done. Returns its name there."""
        name = hashlib.sha256(new.name.encode()).hexdigest()[:12]
        if new.exists():
            (packed := self._folder / files.replay(name)).parent.mkdir(parents=True, exist_ok=True)
            with new.open("rb") as source, gzip.open(packed, "wb") as target:
                shutil.copyfileobj(source, target)
            new.unlink()
        return name

    def _write_results(self, document: Document, with_output: bool) -> None:
        for kind, render in {"json": to_json, "csv": to_csv, "html": to_html}.items():
            save(self._folder / files.results(kind, with_output), render(document))
        save(self._folder / files.report(with_output), to_html_body(document).encode(errors="replace"))

    def _without_folders(self, document: Document) -> Document:
        """Returns the results without the folders in which agents' files and their copies lie."""
        entrants = self._results.plan.entrants
        paths = [Path(entrant.source) if entrant.kind == "file" else entrant.file for entrant in entrants]
        paths += [Path(entrant.snapshot.path).parent for entrant in entrants if entrant.snapshot]
        text = json.dumps(document)
        for folder in {path.parent for path in paths if path}:
            text = text.replace(json.dumps(f"{folder}{os.sep}")[1:-1], "")
        cleaned: Document = json.loads(text)
        return cleaned


def _withhold(game: GameEntry) -> None:
    """Removes what an agent printed or raised, which can quote its author's code."""
    game.pop("output", None)
    for name in ("fault", "opponent_fault"):
        if game.get(name):
            game[name] = {"kind": game[name]["kind"], "message": _WITHHELD, "traceback": ""}
