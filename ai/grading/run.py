"""Grades a class from start to finish, and tells the teacher how it goes."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from rich import box, table

from ai.arena.command_line import open_executor
from ai.arena.spreadsheet import csv_bytes
from ai.arena.terminal import follow
from ai.arena.wording import counted, listed
from ai.grading.feedback import feedback_page
from ai.grading.gradebook import Gradebook
from ai.grading.marks import TaskResult, marks_table
from ai.grading.rubric import Task
from ai.grading.submissions import Submission, classmates_programs, identical_groups, read_export
from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault
from ai.runtime.folder import TEMPORARY_PREFIX
from ai.runtime.outside import describe
from ai.runtime.snapshot import Snapshots
from ai.runtime.text import printable
from ai.saving import check_writable, save_result
from ai.terminal import plain_console
from games.errors import InputError

MARKS_FILE, IDENTICAL_FILE = "marks.csv", "identical.csv"

ClassResults = dict[str, list[TaskResult]]
"""For each student, a result for each task."""


class Grading(NamedTuple):
    """What the command line asks for."""

    rubric: Path
    tasks: Sequence[Task]
    export: Path
    out: Path
    seed: int | None
    jobs: int | None
    cluster: str | None
    trust: bool


def grade_class(grading: Grading) -> bool:
    """Writes the marks and the feedback. Returns False, with only the games saved, if it was stopped."""
    if grading.export.resolve() == grading.out.resolve():
        raise InputError(f"--out {grading.out} holds the submissions; give the marks a folder of their own")
    opponents = [task.opponent for task in grading.tasks if task.opponent]
    private = [grading.rubric, grading.out, *(Path(each.source) for each in opponents if each.kind == "file")]
    with (
        TemporaryDirectory(prefix=TEMPORARY_PREFIX, ignore_cleanup_errors=True) as scratch,
        closing(Snapshots([grading.rubric, grading.out])) as snapshots,
    ):
        hidden = [path.resolve() for path in private]
        submissions, left_out, solutions = read_export(grading.export, Path(scratch), hidden, grading.trust)
        if left_out:
            click.echo(f"Left out, as nobody's agent: {', '.join(left_out)}.", err=True)
        if solutions and not grading.trust:
            names = listed([printable(entry.name) for entry in solutions])
            click.echo(f"Hidden from the students' agents, as it holds an agent: {names}.", err=True)
        check_writable(grading.out, is_folder=True)
        book = Gradebook(grading.out, grading.seed)
        rivals = [*hidden, *solutions, *(each.entry for each in submissions)]
        agents = [
            snapshots.take(each.agent, [*rivals, *classmates_programs(each, submissions)])
            for each in submissions
            if each.agent
        ]
        tasks = [_with_opponent_copied(task, snapshots) for task in grading.tasks]
        identical = identical_groups(submissions)
        by_student = _play(grading._replace(tasks=tasks), book, submissions, agents)
    if by_student is None:
        return False
    marks = marks_table(tasks, by_student)
    marks_file = _write(grading.out, marks, identical)
    for submission in submissions:
        page = feedback_page(submission, by_student[submission.student], grading.out)
        save_result(grading.out / f"{submission.student}.html", page)
    _show(marks, [_note(each, by_student[each.student]) for each in submissions], identical)
    click.echo(f"Wrote {marks_file}, and beside it a page for each student.")
    click.echo(f"The seeds began at {book.seed}; grading into {grading.out} again keeps them.")
    return True


def _with_opponent_copied(task: Task, snapshots: Snapshots) -> Task:
    """Refuses an opponent that does not load, since every student would beat it."""
    if task.opponent is None:
        return task
    opponent = snapshots.take(task.opponent)
    try:
        if opponent.kind == "file":
            describe(opponent, task.conditions.game)
    except AgentFault as failed:
        raise InputError(f"the opponent {opponent.label} does not load: {failed}") from None
    return task._replace(opponent=opponent)


def _play(
    grading: Grading, book: Gradebook, submissions: list[Submission], agents: list[Entrant]
) -> ClassResults | None:
    by_student = {each.student: list(map(TaskResult, grading.tasks)) for each in submissions}
    for index, task in enumerate(grading.tasks):
        results = book.results_of(task, agents)
        kept = f", of which {results.finished:,} are already played" if results.finished else ""
        heading = f"Task {index + 1} of {len(grading.tasks)}, {printable(task.name)}"
        click.echo(f"{heading}: {counted(results.total, 'game')}{kept}.", err=True)
        if results.finished < results.total:
            follow(book.play(results, open_executor(results.plan, grading.jobs, grading.cluster)), results)
        if results.finished < results.total:
            return None
        for agent, rows in zip(agents, results.rows(), strict=True):
            replays = [book.replay_file(results.plan, row) for row in rows]
            by_student[agent.label][index] = TaskResult(task, rows, replays)
    return by_student


def _write(out: Path, marks: list[list[str]], identical: list[list[str]]) -> Path:
    """The teacher may have changed the earlier marks by hand, so they are kept if these differ."""
    path, data = out / MARKS_FILE, csv_bytes(marks)
    is_same = False
    with suppress(OSError):
        is_same = path.read_bytes() == data
    if not is_same:
        path = save_result(path, data, keeps_earlier=True)
    members = [(number, student) for number, group in enumerate(identical, start=1) for student in group]
    save_result(out / IDENTICAL_FILE, csv_bytes([("group", "student"), *members]))
    return path


def _note(submission: Submission, results: Sequence[TaskResult]) -> str:
    faults = [row.fault.kind for result in results for row in result.rows if row.fault]
    if not faults:
        return submission.problem
    return f"{', '.join(dict.fromkeys(faults))} in {counted(len(faults), 'game')}"


def _show(marks: list[list[str]], notes: list[str], identical: list[list[str]]) -> None:
    headings, *rows = marks
    grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        grid.add_column(printable(heading), justify="right" if index else "left", overflow="fold")
    grid.add_column("faults", style="red", overflow="fold")
    for row, note in zip(rows, notes, strict=True):
        grid.add_row(*row, note)
    out = plain_console()
    out.print(grid, "")
    for group in identical:
        out.print(f"Handed in identical code: {listed(group)}.", style="yellow", soft_wrap=True)
