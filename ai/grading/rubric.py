"""The rubric: the tasks that each submission plays, and what earns points in them."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from ai.arena.command_line import read_start
from ai.arena.limits import DEFAULT_GAMES, MAX_GAMES, MAX_MOVE_SECONDS
from ai.arena.plan import Conditions, opponent_spec
from ai.folders import data_folder
from ai.runtime.entrant import Entrant, command_line_entrants, is_built_in
from games.errors import InputError, Model, quoted, validated
from games.registry import find_game
from games.rules import MAX_COUNT, AnyRules
from games.text import decode_text, read_file

MAX_RUBRIC_BYTES = 2**16
STUDENT_COLUMN, TOTAL_COLUMN = "student", "total"

Location = tuple[int | str, ...]
"""The keys and indexes that lead to a value of the file."""


def _as_text(value: object) -> object:
    """Returns a number or a truth value as a command line would give it, so that `game = 2048` works."""
    return str(value).strip() if isinstance(value, str | int | float) else value


Text = Annotated[str, Field(min_length=1, max_length=1000), BeforeValidator(_as_text)]
Seconds = Annotated[float, Field(strict=True, gt=0, le=MAX_MOVE_SECONDS)]


class Mark(Model):
    """Points that are earned by reaching each threshold that is given."""

    mean_score: Annotated[float, Field(strict=True)] | None = None
    win_rate: Annotated[float, Field(strict=True, ge=0, le=1)] | None = None
    points: Annotated[float, Field(strict=True, ge=0, le=MAX_COUNT)]

    @model_validator(mode="after")
    def _has_threshold(self) -> Self:
        if self.mean_score is None and self.win_rate is None:
            raise ValueError("a mark needs a mean_score or a win_rate to reach")
        return self


class _TaskTable(Model):
    name: Text
    settings: dict[str, Text] = {}
    parameters: dict[str, Text] = {}
    opponent: Text | None = None
    games: Annotated[int, Field(strict=True, ge=1, le=MAX_GAMES)] = DEFAULT_GAMES
    max_moves: Annotated[int, Field(strict=True, ge=1, le=MAX_COUNT)] | None = None
    move_timeout: Seconds | None = None
    marks: Annotated[list[Mark], Field(min_length=1)]


class _RubricFile(Model):
    game: Text
    move_timeout: Seconds | None = None
    task: Annotated[list[_TaskTable], Field(min_length=1)]


class Task(NamedTuple):
    name: str
    conditions: Conditions
    """Its seed is set when the task is played."""
    parameters: dict[str, str]
    """For each student's agent."""
    opponent: Entrant | None
    games: int
    marks: list[Mark]


def read_rubric(path: Path, trust: bool = False) -> list[Task]:
    """Returns a rubric's tasks. Raises an InputError that names the line at fault."""
    reader = _Reader(path, decode_text(read_file(path, MAX_RUBRIC_BYTES), str(path)))
    rubric = reader.parse()
    with reader.at("game"):
        rules = find_game(rubric.game.lower()).rules
    tasks, columns = [], {STUDENT_COLUMN, TOTAL_COLUMN}
    for index, table in enumerate(rubric.task):
        with reader.at("task", index, "name"):
            if table.name.casefold() in columns:
                raise InputError(f"the marks already have a column {quoted(table.name)}")
            columns.add(table.name.casefold())
        settings = {key: _setting(rules, key, text, path.parent) for key, text in table.settings.items()}
        try:
            checked, start = read_start(rules, settings, None)
        except InputError as error:
            named = [
                key for key in settings if str(error).startswith((f"settings.{key}:", key, settings[key]))
            ]
            raise reader.error(("task", index, "settings", *named[:1]), str(error)) from None
        with reader.at("task", index, "opponent"):
            opponent = _opponent(rules, table.opponent, path.parent, trust)
        conditions = Conditions(
            game=rules.name,
            # Students see a file's name, but not where it lies.
            settings=checked | {key: text for key, text in table.settings.items() if settings[key] != text},
            start=start,
            max_moves=table.max_moves,
            move_timeout=table.move_timeout or rubric.move_timeout,
        )
        tasks.append(Task(table.name, conditions, table.parameters, opponent, table.games, table.marks))
    return tasks


def _setting(rules: AnyRules, key: str, value: str, folder: Path) -> str:
    """Returns a setting's value, or the path of the file beside the rubric that it names."""
    try:
        validated(rules.settings_model, {key: value}, "settings")
    except InputError:
        if key == rules.file_setting:
            return str(folder.absolute() / value)
    return value


def _opponent(rules: AnyRules, given: str | None, folder: Path, trust: bool) -> Entrant | None:
    if (spec := opponent_spec(rules, given)) is None:
        return None
    # Path.exists would raise for a name that is too long.
    is_file = not is_built_in(rules.name, spec) and os.path.exists(folder / spec.partition(":")[0])  # noqa: PTH110
    found = command_line_entrants(rules.name, str(folder / spec) if is_file else spec, data_folder(), trust)
    if len(found) > 1:
        raise InputError(f"the opponent should be one agent, and {quoted(spec)} holds {len(found)}")
    return found[0].model_copy(update={"label": spec})


class _Reader:
    """Parses a rubric's text, and words each error with its line."""

    def __init__(self, path: Path, text: str) -> None:
        self._path, self._lines = path, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def parse(self) -> _RubricFile:
        try:
            # The last line end makes tomllib name a line, rather than the end of the document.
            return _RubricFile.model_validate(tomllib.loads("\n".join([*self._lines, ""])))
        except ValidationError as error:
            # A misspelt name is also a missing one, and is the better of the two to show.
            problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        except (ValueError, RecursionError) as error:
            reason = str(error).replace("end of document", f"line {len(self._lines)}, the last")
            raise InputError(f"{self._path} is not valid TOML: {reason}") from None
        location = problem["loc"]
        name = next(part for part in reversed(location) if isinstance(part, str))
        reason = f"{name}: {problem['msg']}".replace("Input should", "should").replace("Value error, ", "")
        if problem["type"] == "missing":
            reason = f"{name} is missing"
        elif problem["type"] == "extra_forbidden":
            table = (_RubricFile, _TaskTable, Mark)[len(location) // 2]
            reason = f"unknown name {quoted(name)} (known here: {', '.join(table.model_fields)})"
        raise self.error(location, reason)

    @contextmanager
    def at(self, *location: int | str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(location, str(error)) from None

    def error(self, location: Location, reason: str) -> InputError:
        return InputError(f"{self._path}, line {self._line_of(location)}: {reason}")

    def _line_of(self, location: Location) -> int:
        """Returns the line that gives a value, or else the table that lacks it.

        tomllib keeps no positions, so this is the shortest beginning of the file that holds the value.
        """
        for count in range(1, len(self._lines) + 1):
            for ending in ("", "]"):  # The beginning may stop inside a list.
                with suppress(tomllib.TOMLDecodeError, LookupError, TypeError):
                    reduce(getitem, location, tomllib.loads("\n".join([*self._lines[:count], ending])))  # type: ignore[arg-type]
                    return count
        return self._line_of(location[:-1])
