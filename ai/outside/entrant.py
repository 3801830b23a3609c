"""An agent of any origin, described in JSON values that another process can build it from."""

import re
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from ai.outside.files import agent_files, is_python
from ai.registry import agents_of
from ai.spec import WEIGHTS, choose, parse_spec
from games.errors import InputError, Model, quoted

_URL = re.compile(r"https?://", re.IGNORECASE)
_FILE_WITH_VALUES = re.compile(r"(.+?\.py):(.*)", re.IGNORECASE)


class Entrant(Model):
    label: str
    """The SPEC as it was given, or the file's path for each file of a folder."""
    kind: Literal["built-in", "file", "url"]
    source: str
    """The agent's name, its file's absolute path, or its URL."""
    values: dict[str, Any] = {}

    @property
    def file(self) -> Path | None:
        """The user's code or weights behind this agent."""
        name = self.source if self.kind == "file" else self.values.get(WEIGHTS)
        return Path(name) if name else None


def _built_in(game: str, spec: str, data: Path) -> Entrant:
    choice = choose(game, spec, data=data, allow_files=True)
    return Entrant(label=spec, kind="built-in", source=choice.name, values=dict(choice.values))


def file_entrant(label: str, path: Path, values: dict[str, str] | None = None) -> Entrant:
    return Entrant(label=label, kind="file", source=str(path.absolute()), values=values or {})


def command_line_entrants(game: str, spec: str, data: Path) -> list[Entrant]:
    """The agents that a SPEC stands for, where it may also be a file, a folder or a URL."""
    if _URL.match(spec):
        return [Entrant(label=spec, kind="url", source=_checked_url(spec))]
    if spec.partition(":")[0].strip() in agents_of(game) or not spec.strip():
        return [_built_in(game, spec, data)]
    try:
        return _entrants_on_disk(spec) or [_built_in(game, spec, data)]
    except OSError as error:
        raise InputError(f"cannot read {quoted(spec)}: {error.strerror}") from None


def _entrants_on_disk(spec: str) -> list[Entrant]:
    path, values = Path(spec), {}
    if path.is_dir():
        if not (files := agent_files(path)):
            raise InputError(f"the folder {spec} holds no .py files")
        return [file_entrant(str(file), file) for file in files]
    if not path.is_file() and (parts := _FILE_WITH_VALUES.fullmatch(spec)):
        path, values = Path(parts[1]), parse_spec(f"file:{parts[2]}")[1]
    if path.is_file():
        if not is_python(path):
            raise InputError(f"{path} is not a .py file")
        return [file_entrant(spec, path, values)]
    if is_python(path) or re.search(r"[/\\]", spec):
        raise InputError(f"there is no agent file or folder {path}")
    return []


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0:
            raise ValueError("it needs a host, and a port from 1 to 65535 if it has one")
        if parts.username is not None:
            raise ValueError("it may not hold a user name, which would show in the results")
    except ValueError as error:
        raise InputError(f"{quoted(url)} is not an agent's URL: {error}") from None
    return url
