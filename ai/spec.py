"""A SPEC, `name` or `name:key=value,key=value`, and the built-in agent that it chooses."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ai.agent import Agent
from ai.folders import saved_weights_folder
from ai.parameters import checked_values
from ai.registry import agents_of
from games.errors import InputError, quoted
from games.rules import Scalar

MAX_SPEC_LENGTH = 1000
WEIGHTS = "weights"
"""The parameter that chooses trained weights. It reaches the agent as a path, or "" for the shipped ones."""
SAVED_NAME = re.compile(r"\w[\w -]{0,39}(?<! )")


class Choice(NamedTuple):
    """A built-in agent with checked parameters, in JSON values that another process can build it from."""

    game: str
    name: str
    values: Mapping[str, Scalar]

    def create(self) -> Agent:
        return agents_of(self.game)[self.name](**self.values)


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    if len(spec) > MAX_SPEC_LENGTH:
        raise InputError(f"an agent's SPEC may have at most {MAX_SPEC_LENGTH} characters")
    name, _, pairs = spec.partition(":")
    values: dict[str, str] = {}
    for pair in pairs.split(",") if pairs.strip() else ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not key:
            raise InputError(f"{quoted(pair)} in agent {quoted(spec)} should be key=value")
        if key in values:
            raise InputError(f"agent {quoted(spec)} gives {quoted(key)} twice")
        values[key] = value
    return name.strip(), values


def choose(game: str, spec: str, *, data: Path | None = None, allow_files: bool = False) -> Choice:
    """Checks a SPEC. Saved weights are looked up under `data`; only a command line may `allow_files`."""
    name, given = parse_spec(spec)
    agents = agents_of(game)
    if name not in agents:
        raise unknown_agent(game, name, agents)
    values = checked_values(agents[name], given, name)
    if values.get(WEIGHTS):
        values[WEIGHTS] = str(_find_weights(game, name, str(values[WEIGHTS]), data, allow_files))
    return Choice(game, name, values)


def unknown_agent(game: str, name: str, known: Iterable[str]) -> InputError:
    return InputError(f"{game} has no agent {quoted(name)} (known: {', '.join(known)})")


def saved_weights(data: Path, game: str, agent: str) -> dict[str, Path]:
    """Returns the weights saved in the lab for this agent, by name."""
    paths = sorted(saved_weights_folder(data, game, agent).glob("*.npz"))
    return {path.stem: path for path in paths if SAVED_NAME.fullmatch(path.stem)}


def _find_weights(game: str, agent: str, wanted: str, data: Path | None, allow_files: bool) -> Path:
    saved = saved_weights(data, game, agent) if data else {}
    if wanted in saved:
        return saved[wanted].absolute()
    if allow_files and Path(wanted).is_file():
        return Path(wanted).absolute()
    kinds = "neither a file nor a name" if allow_files else "not a name"
    raise InputError(
        f"weights {quoted(wanted)} is {kinds} saved in the lab (saved: {', '.join(saved) or 'none'})"
    )
