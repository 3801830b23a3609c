"""The files that a bench writes."""

from pathlib import Path
from typing import NamedTuple

from ai.arena.document import Document
from ai.arena.plan import Plan
from ai.arena.results import to_json
from ai.arena.spreadsheet import to_csv
from ai.saving import check_writable, earlier_versions, save_result
from games.errors import InputError


class Outputs(NamedTuple):
    json: Path | None = None
    csv: Path | None = None
    html: Path | None = None
    replays: Path | None = None

    def check(self, plan: Plan, start: Path | None) -> None:
        """Refuses, before hours of play, a file that cannot be written or would take the place of another."""
        taken = {path.resolve() for path in _inputs(plan, start)}
        for option, path in self._asdict().items():
            if path is None:
                continue
            check_writable(path, is_folder=option == "replays")
            if path.resolve() in taken:
                raise InputError(f"--{option} {path} would write over another file of this run")
            taken.add(path.resolve())

    def paths(self) -> list[Path]:
        """Returns all that the run writes, and what earlier runs wrote under those names."""
        return [each for path in self if path for each in (path, *earlier_versions(path))]

    def write(self, document: Document) -> None:
        """Writes each file. The results file is this run's by now, and an earlier report is kept."""
        if self.json:
            save_result(self.json, to_json(document))
        if self.csv:
            save_result(self.csv, to_csv(document), keeps_earlier=True)
        if self.html:
            from ai.arena.report import to_html

            save_result(self.html, to_html(document, self.html.parent), keeps_earlier=True)


def _inputs(plan: Plan, start: Path | None) -> list[Path]:
    conditions = plan.conditions
    paths = [entrant.file for entrant in plan.entrants if entrant.file]
    if conditions.start:
        paths.append(start or Path(str(conditions.settings[str(conditions.rules.file_setting)])))
    return paths
