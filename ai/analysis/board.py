"""A game's part in the analysis board. One without a module `analysis_board` gets this base."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar, Generic, NamedTuple

from pydantic_core import from_json

from ai.registry import package_of
from games.engine.live_game import CHAMPION
from games.errors import InputError
from games.registry import rules as rules_of
from games.rules import A, Position, Rules, S

MAX_PASTE_CHARACTERS = 65_536
MAX_LISTED_RESULTS = 50
_MAX_LABEL_CHARACTERS = 60
_FENCE = "```"


class Reading(NamedTuple):
    position: Position
    doubt: str | None = None
    """What the text left open and had to be guessed, for the person to settle."""


class ChanceResult(NamedTuple):
    """How a person picks one result of a move: by its label, and then by tapping each of its cells."""

    label: str = ""
    cells: Sequence[Sequence[float]] = ()


class AnalysisBoard(Generic[S, A]):
    levels: ClassVar[tuple[str, ...]] = (CHAMPION,)
    """SPECs of the champion, each of which searches further than the last."""
    chance_question: ClassVar[str] = "What came?"

    def __init__(self, rules: Rules[S, A]) -> None:
        self.rules = rules

    def read(self, text: str) -> tuple[S, str | None]:
        """Returns the state that a person pasted, and any doubt about it. Raises InputError."""
        if len(text) > MAX_PASTE_CHARACTERS:
            raise InputError(f"the text is longer than the limit of {MAX_PASTE_CHARACTERS:,} characters")
        lines = text.lstrip("\ufeff").replace("\xa0", " ").splitlines()
        text = "\n".join("" if line.startswith(_FENCE) else line for line in lines)
        if not text.strip():
            raise InputError("there is nothing to read")
        position, doubt = Reading(_read_json(text)) if text.lstrip().startswith("{") else self.read_text(text)
        self.check_cells(position)
        return self.rules.parse(position), doubt

    def read_text(self, text: str) -> Reading:
        """Reads any form but JSON. Raises InputError."""
        raise InputError(f"a position of {self.rules.name} can be pasted only as JSON, which begins with {{")

    def check_cells(self, position: Position) -> None:
        """Raises CellError where the rules' own refusal would not lead a person to the cell."""

    def name_results(self, before: S, results: Sequence[S]) -> list[ChanceResult]:
        """Names each of a move's `possible_results`: by default, by the values in which they differ."""
        if len(results) > MAX_LISTED_RESULTS:
            raise InputError(
                f"chance has {len(results):,} results here, too many to list; stop following for this move"
            )
        fields = [dict(_leaves(self.rules.position(result))) for result in results]
        differing = [path for path in fields[0] if any(each.get(path) != fields[0][path] for each in fields)]
        labels = (", ".join(f"{path.split()[-1]} {each.get(path)}" for path in differing) for each in fields)
        return [ChanceResult(label[:_MAX_LABEL_CHARACTERS]) for label in labels]

    def before_chance(self, before: S, results: Sequence[S]) -> Position:
        """Returns what the page shows while it asks which result came. It need not be legal."""
        return self.rules.position(before)


@cache
def analysis_board_of(game: str) -> AnalysisBoard[Any, Any]:
    name = f"{package_of(game).__name__}.analysis_board"
    kind: type[AnalysisBoard[Any, Any]] = import_module(name).Board if find_spec(name) else AnalysisBoard
    return kind(rules_of(game))


def _read_json(text: str) -> Position:
    """Takes a position, or a request or a reply of the API that holds one."""
    try:
        document: Position = from_json(text)
    except ValueError as error:
        raise InputError(f"the text begins with {{ but is not valid JSON: {error}") from None
    inner = document.get("position")
    return inner if isinstance(inner, dict) else document


def _leaves(position: Position, path: str = "") -> Iterator[tuple[str, str]]:
    for name, value in position.items():
        is_objects = isinstance(value, list) and value and all(isinstance(each, dict) for each in value)
        inner = {str(number): each for number, each in enumerate(value, 1)} if is_objects else value
        if isinstance(inner, dict):
            yield from _leaves(inner, f"{path}{name} ")
        else:
            yield f"{path}{name}", value if isinstance(value, str) else json.dumps(value)
