"""A student's feedback page, which needs no other file and names no classmate."""

import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ai.arena.rows import Row
from ai.arena.wording import counted
from ai.folders import CODE_FOLDER
from ai.grading.marks import TaskResult, figure, total_points
from ai.grading.rubric import Mark, Task
from ai.grading.submissions import Submission
from ai.runtime.faults import Fault

MAX_EMBEDDED_BYTES = 2**19
"""A larger replay is linked to instead."""

_FOLDERS_IN_TRACEBACK = re.compile(r'(?<=File ")[^"\n]*[/\\]')

_templates = Environment(
    loader=FileSystemLoader([CODE_FOLDER / "ai" / part / "templates" for part in ("grading", "arena")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class _Incident(NamedTuple):
    fault: Fault
    output: str | None
    games: list[int]
    """The numbers of those in which it happened."""


def feedback_page(submission: Submission, results: Sequence[TaskResult], folder: Path) -> bytes:
    """Returns the HTML of a page that will lie in `folder`."""
    page = _templates.get_template("feedback.html").render(
        student=submission.student,
        problem=submission.problem,
        results=results,
        total=total_points(results),
        possible=sum(result.possible for result in results),
        figure=figure,
        counted=counted,
        describe_task=_describe_task,
        describe_mark=_describe_mark,
        incidents=_incidents,
        link=lambda replay: _link(replay, folder),
    )
    return page.encode(errors="replace")


def _describe_task(task: Task) -> str:
    conditions = task.conditions
    parts = [f"{key}={value}" for key, value in (conditions.settings | task.parameters).items()]
    parts += [f"against {task.opponent.label}"] if task.opponent else []
    parts += [f"at most {counted(conditions.max_moves, 'move')}"] if conditions.max_moves else []
    parts += [f"{conditions.move_timeout:g} s a move"] if conditions.move_timeout else []
    return ", ".join([f"{counted(task.games, 'game')} of {conditions.game}", *parts])


def _describe_mark(mark: Mark) -> str:
    parts = [] if mark.mean_score is None else [f"a mean score of at least {figure(mark.mean_score)}"]
    parts += [] if mark.win_rate is None else [f"at least {figure(100 * mark.win_rate)}% of games won"]
    return " and ".join(parts).capitalize()


def _incidents(rows: Sequence[Row]) -> list[_Incident]:
    """Returns each distinct fault once, without the folders of the teacher's machine."""
    found: dict[tuple[str, str], _Incident] = {}
    for number, row in enumerate(rows, start=1):
        if fault := row.fault:
            shown = fault.model_copy(update={"traceback": _FOLDERS_IN_TRACEBACK.sub("", fault.traceback)})
            output = row.output and _FOLDERS_IN_TRACEBACK.sub("", row.output)
            found.setdefault((fault.kind, fault.message), _Incident(shown, output, [])).games.append(number)
    return list(found.values())


def _link(replay: Path, folder: Path) -> str:
    if replay.stat().st_size > MAX_EMBEDDED_BYTES:
        return quote(replay.relative_to(folder).as_posix())
    return f"data:application/json;base64,{b64encode(replay.read_bytes()).decode()}"
