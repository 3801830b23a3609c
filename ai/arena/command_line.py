"""Turns a command line into a plan. Only here can a bench name files, URLs or a cluster."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ai.arena.executor import Executor, LocalExecutor, core_count
from ai.arena.limits import MAX_START_BYTES
from ai.arena.plan import Conditions, Plan, check_round_robin, checked_settings, opponent_spec
from ai.folders import data_folder
from ai.runtime.entrant import command_line_entrants
from games.chance import Chance
from games.errors import InputError, quoted
from games.registry import rules as rules_of
from games.rules import AnyRules, Position, Scalar
from games.text import decode_json, read_file


def command_line_plan(
    game: str,
    agents: Sequence[str],
    opponent: str | None,
    settings: Mapping[str, str],
    start: Path | None,
    games: int,
    trust: bool = False,
    round_robin: bool = False,
    **conditions: Any,
) -> Plan:
    rules = rules_of(game)
    checked, position = read_start(rules, settings, start)
    entrants = [each for spec in agents for each in command_line_entrants(game, spec, data_folder(), trust)]
    if round_robin:
        check_round_robin(rules, entrants, opponent)
    else:
        opponent = opponent_spec(rules, opponent)
    opponents = [] if opponent is None else command_line_entrants(game, opponent, data_folder(), trust)
    if len(opponents) > 1:
        raise InputError(f"--opponent takes one agent, and the folder {opponent} holds {len(opponents)}")
    start_name = start.name if start else None
    return Plan(
        conditions=Conditions(
            game=game, settings=checked, start=position, start_name=start_name, **conditions
        ),
        agents=entrants,
        opponent=next(iter(opponents), None),
        games=games,
        round_robin=round_robin,
    )


def open_executor(plan: Plan, jobs: int | None, cluster: str | None) -> Executor:
    if cluster is None:
        return LocalExecutor(jobs or core_count())
    try:
        from ai.arena.cluster import ClusterExecutor
    except ModuleNotFoundError:
        raise InputError("--cluster needs Dask: pip install distributed") from None
    return ClusterExecutor(plan.entrants, cluster)


def read_start(
    rules: AnyRules, given: Mapping[str, str], position_file: Path | None
) -> tuple[dict[str, Scalar], Position | None]:
    """Returns the settings, and the start position if a file gives one."""
    if position_file:
        return _start_from_position(rules, given, position_file)
    key = rules.file_setting
    if key is None or key not in given or given[key] in _choices(rules, key):
        return checked_settings(rules, given), None

    others = {name: value for name, value in given.items() if name != key}
    settings = checked_settings(rules, others)
    try:
        data = read_file(Path(given[key]), MAX_START_BYTES)
    except InputError as error:
        raise InputError(
            f"{key} should be one of {', '.join(_choices(rules, key))}, or a file; {error}"
        ) from None
    try:
        state = rules.start_from_file(data, Chance(0), **others)
    except InputError as error:
        raise InputError(f"{given[key]}: {error}") from None
    return {**settings, **rules.settings(state), key: given[key]}, rules.position(state)


def _start_from_position(
    rules: AnyRules, given: Mapping[str, str], path: Path
) -> tuple[dict[str, Scalar], Position]:
    document = decode_json(read_file(path, MAX_START_BYTES), str(path))
    if isinstance(document, dict) and "position" in document:  # A line of `replay --positions`.
        document = document["position"]
    try:
        state = rules.parse(document)
    except InputError as error:
        raise InputError(f"{path} is not a position of {rules.name}: {error}") from None
    settings = rules.settings(state)
    for key, value in given.items():
        if str(settings.get(key)) != value:
            raise InputError(f"a position brings its own settings: leave out {quoted(f'{key}={value}')}")
    return settings, rules.position(state)


def _choices(rules: AnyRules, setting: str) -> list[str]:
    field = rules.settings_model.model_json_schema()["properties"][setting]
    return [choice for option in field.get("anyOf", [field]) for choice in option.get("enum", ())]
