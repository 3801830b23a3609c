"""Writes docs/reference.md from the settings and parameters that the code declares."""

from collections.abc import Iterable, Iterator, Mapping

from ai.parameters import Option, describe_parameters
from ai.registry import agents_of, trainers_of
from games.registry import all_games
from scripts.environment import ROOT
from server.web.api import describe_settings

PAGE = ROOT / "docs" / "reference.md"
INTRODUCTION = """# Settings and parameters

A setting goes in `--set KEY=VALUE` or a page's query. A parameter goes in a SPEC: `name:key=value,key=value`.
`python -m scripts.reference` writes this page from the code.
"""


def reference() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield INTRODUCTION.rstrip()
    for game in all_games():
        yield f"\n## {game.title} (`{game.name}`)"
        agents = {name: describe_parameters(agent) for name, agent in agents_of(game.name).items()}
        trainers = {name: describe_parameters(trainer) for name, trainer in trainers_of(game.name).items()}
        if settings := describe_settings(game):
            yield from _table(["Setting"], map(_cells, settings))
        yield from _owned_table("Agent", agents)
        if trainers:
            yield from _owned_table("Learner, in `train`", trainers)


def _owned_table(kind: str, owners: Mapping[str, list[Option]]) -> Iterator[str]:
    rows = [
        [f"`{owner}`" if index == 0 else "", *cells]
        for owner, fields in owners.items()
        for index, cells in enumerate([_cells(field) for field in fields] or [[""] * 4])
    ]
    return _table([kind, "Parameter"], rows)


def _table(names: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    heads = [*names, "Default", "Range", "Meaning"]
    yield ""
    for cells in (heads, ["---"] * len(heads), *rows):
        yield f"| {' | '.join(cells)} |"


def _cells(field: Option) -> list[str]:
    allowed = ", ".join(map(_shown, field.get("choices") or ()))
    if field.get("low") is not None and field.get("high") is not None:
        allowed = f"{_shown(field['low'])} to {_shown(field['high'])}"
    return [f"`{field['name']}`", _shown(field["default"]), allowed, field["help"]]


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:,.10g}"
    return f"`{value}`" if value else ""


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
