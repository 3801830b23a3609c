"""An agent of any origin, described in JSON values that another process can build it from."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field

from ai.registry import agents_of
from ai.runtime import folder
from ai.runtime.limits import MAX_THINK_SECONDS, THINK_SECONDS
from ai.runtime.loader import read_source
from ai.spec import WEIGHTS, choose, parse_spec
from games.errors import InputError, Model, quoted, validated
from games.rules import Scalar

_URL = re.compile(r"https?://", re.IGNORECASE)
_PATH_WITH_VALUES = re.compile(r"(.+?\.(?:py|toml)|.+?):([^/\\=]*=.*|)", re.IGNORECASE)


class Snapshot(Model):
    """A copy of an agent's files, in a folder of its own."""

    path: str
    """The copy of its main file."""
    fingerprint: str
    """A hash of its code, followed by one of its data if it has any."""
    imports: list[str]
    hidden: list[str]
    """Paths that it must not read, even if they lie among installed packages."""
    problem: str = ""
    """Why the copy could not be made."""


class Entrant(Model):
    label: str
    """The SPEC as it was given, or the entry's path for each agent of a folder."""
    kind: Literal["built-in", "file", "url"]
    source: str
    """The agent's name, the absolute path of its file or of its own folder, or its URL."""
    main: str | None = None
    """The name of its main file, if `source` is a folder."""
    values: dict[str, Scalar] = {}
    trusted: bool = False
    snapshot: Snapshot | None = None

    @classmethod
    def built_in(
        cls, name: str, values: Mapping[str, Scalar] | None = None, label: str | None = None
    ) -> Self:
        return cls(label=label or name, kind="built-in", source=name, values=dict(values or {}))

    @classmethod
    def on_disk(
        cls, label: str, entry: Path, values: Mapping[str, Scalar] | None = None, trusted: bool = False
    ) -> Self:
        """Returns the agent in a file, or in a folder of its own."""
        entry, main = entry.absolute(), folder.main_file(entry)
        return cls(
            label=label,
            kind="file",
            source=str(entry),
            main=main.name if main else None,
            values=dict(values or {}),
            trusted=trusted,
        )

    @property
    def has_own_folder(self) -> bool:
        return self.main is not None

    @property
    def file(self) -> Path | None:
        """The user's main file, or weights, behind this agent."""
        if self.kind == "file":
            return Path(self.source, self.main or "")
        return Path(str(self.values[WEIGHTS])) if self.values.get(WEIGHTS) else None


class BotFile(Model):
    """An agent's .toml file."""

    game: str
    command: Annotated[list[Annotated[str, Field(pattern=r"^[^\x00]*$")]], Field(min_length=1)] | None = None
    url: str | None = None
    protocol: str = "json"
    think_seconds: Annotated[float, Field(ge=0, le=MAX_THINK_SECONDS)] = THINK_SECONDS


def read_bot_file(path: Path) -> BotFile:
    """Raises InputError."""
    try:
        table = tomllib.loads(read_source(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid TOML: {error}") from None
    for key in table.keys() & {"game", "protocol"}:
        table[key] = str(table[key]).strip().lower()  # `game = 2048` means only one thing.
    if isinstance(table.get("command"), str):
        raise InputError(
            f'{path.name}: no shell runs the command, so give a list, such as ["./bot", "--fast"]'
        )
    bot = validated(BotFile, table, path.name)
    if (bot.command is None) == (bot.url is None):
        raise InputError(f"{path.name} should give either a command or a url")
    if "think_seconds" in table and bot.protocol != "tbp":
        raise InputError(f"{path.name}: only the protocol tbp has think_seconds")
    if bot.url is not None:
        _check_url(bot.url)
        if bot.protocol != "json":
            raise InputError(f"{path.name}: an agent at a url speaks only the protocol json")
    return bot


def is_class_folder(spec: str) -> bool:
    """Tells whether a command line's SPEC is a folder of agents, rather than one agent."""
    return bool(spec) and Path(spec).is_dir() and not folder.is_one_agent(Path(spec))


def is_built_in(game: str, spec: str) -> bool:
    return spec.partition(":")[0].strip() in agents_of(game) or not spec.strip()


def command_line_entrants(game: str | None, spec: str, data: Path, trusted: bool = False) -> list[Entrant]:
    """Returns the agents that a SPEC stands for, where it may also be a file, a folder or a URL."""
    if _URL.match(spec):
        _check_url(spec)
        if game is None:
            raise InputError("a URL does not say what it plays: give --game")
        return [Entrant(label=spec, kind="url", source=spec)]
    try:
        if not (game and is_built_in(game, spec)) and (found := _entrants_on_disk(spec, trusted)):
            return found
    except OSError as error:
        raise InputError(f"cannot read {quoted(spec)}: {error.strerror}") from None
    if game is None:
        raise InputError(f"there is no agent file or folder {spec}; for a built-in agent, give --game")
    choice = choose(game, spec, data=data, allow_files=True)
    return [Entrant.built_in(choice.name, choice.values, spec)]


def _entrants_on_disk(spec: str, trusted: bool) -> list[Entrant]:
    path, values = Path(spec), {}
    if is_class_folder(spec):
        if not (entries := folder.find_agents(path)):
            raise InputError(
                f"the folder {spec} holds no agent: no .py or .toml file, and no folder with an agent.py"
            )
        return [Entrant.on_disk(str(entry), entry, trusted=trusted) for entry in entries]
    if not path.exists() and (parts := _PATH_WITH_VALUES.fullmatch(spec)):
        path, values = Path(parts[1]), parse_spec(f"file:{parts[2]}")[1]
    is_agent_file = folder.is_python(path) or folder.is_toml(path)
    if path.is_file() and not is_agent_file:
        raise InputError(f"{path} is not a .py or .toml file")
    # A multiAgents.py may well lie among the downloads, which are not its own folder.
    if (
        path.stem.lower() == "agent"
        and path == folder.main_file(path.parent)
        and folder.is_one_agent(path.parent)
    ):
        path = path.parent
    if path.is_file() or folder.is_one_agent(path):
        return [Entrant.on_disk(spec, path, values, trusted)]
    if is_agent_file or re.search(r"[/\\]", str(path)):
        raise InputError(f"there is no agent file or folder {path}")
    return []


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        if not _URL.match(url):
            raise ValueError("it should begin with http:// or https://")
        if not parts.hostname or parts.port == 0:
            raise ValueError("it needs a host, and a port from 1 to 65535 if it has one")
        if parts.username is not None:
            raise ValueError("it may not hold a user name, which would show in the results")
    except ValueError as error:
        raise InputError(f"{quoted(url)} is not an agent's URL: {error}") from None
