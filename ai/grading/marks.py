"""Turns a student's games into points."""

from collections.abc import Mapping, Sequence
from math import fsum
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ai.arena.ranking import credited_score
from ai.arena.rows import Row
from ai.grading.rubric import STUDENT_COLUMN, TOTAL_COLUMN, Mark, Task


class TaskResult(NamedTuple):
    """One student's games in one task. A submission with no agent has none."""

    task: Task
    rows: Sequence[Row] = ()
    replays: Sequence[Path | None] = ()

    @property
    def scores(self) -> list[float]:
        """What each game counts for. No classmate's games bear on it."""
        return [credited_score(row, self.task.conditions) for row in self.rows]

    @property
    def mean_score(self) -> float:
        return fmean(self.scores)

    @property
    def wins(self) -> int:
        return sum(row.outcome == "win" for row in self.rows)

    @property
    def points(self) -> float:
        return fsum(mark.points for mark in self.task.marks if self.meets(mark))

    @property
    def possible(self) -> float:
        return fsum(mark.points for mark in self.task.marks)

    def meets(self, mark: Mark) -> bool:
        """Returns False, however low the mark is set, unless some game was played without a fault."""
        return (
            not all(row.ended_in_fault for row in self.rows)
            and (mark.mean_score is None or self.mean_score >= mark.mean_score)
            and (mark.win_rate is None or self.wins / len(self.rows) >= mark.win_rate)
        )


def total_points(results: Sequence[TaskResult]) -> float:
    return fsum(result.points for result in results)


def marks_table(tasks: Sequence[Task], by_student: Mapping[str, Sequence[TaskResult]]) -> list[list[str]]:
    """Returns the headings, and then a row for each student."""
    return [
        [STUDENT_COLUMN, *(task.name for task in tasks), TOTAL_COLUMN],
        *(
            [student, *(figure(result.points) for result in results), figure(total_points(results))]
            for student, results in by_student.items()
        ),
    ]


def figure(value: float) -> str:
    """Writes a number to at most four decimals, as a spreadsheet reads it."""
    return f"{round(value, 4) + 0:.15g}"
