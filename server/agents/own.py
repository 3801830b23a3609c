"""The agents in the `--agents` folder, read again whenever one is saved."""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from ai.outside.files import agent_files
from ai.parameters import Tunable, param
from ai.registry import agents_of
from games.errors import InputError
from games.match import PERSON
from games.registry import MODULES
from server import runtime
from server.agents.pool import AGENT_NICENESS, SEAT_MODULE, Pool
from server.agents.process import WorkerError
from server.config import Config
from server.storage.record import FRIEND

_POLL_SECONDS = 0.5
_FIRST_LOOK_SECONDS = 15

Version = tuple[Path, tuple[tuple[int, int], ...]]
"""A file, with the time and the size of it and of each helper beside it."""


@dataclass(frozen=True)
class OwnAgent:
    name: str
    version: Version
    game: str | None
    """Unknown if the file has never loaded."""
    description: str = ""
    parameters: list[dict[str, Any]] = field(default_factory=list)
    error: str | None = None
    tunable: type[Tunable] = Tunable
    """Checks parameters as the user's class would, which never enters the server's process."""


class OwnAgents:
    def __init__(self, config: Config, pool: Pool) -> None:
        self._folder = config.agents
        self._seconds = config.limits.own_warm_up_seconds
        self._pool = pool
        self._agents: dict[Path, OwnAgent] = {}
        self._reading: set[Path] = set()
        self._readers = runtime.new_lock(3)
        self._patient_until = 0.0
        self._closed = False
        self.listeners: list[Callable[[], None]] = []
        """Each is called when the list or a file has changed."""
        if self._folder:
            self._patient_until = monotonic() + _FIRST_LOOK_SECONDS
            self._look(_versions(self._folder))
            runtime.spawn(self._watch, self._folder)

    def of(self, game: str) -> dict[str, OwnAgent]:
        """By name. Just after a start, it waits for the files to be read."""
        while self._reading and monotonic() < self._patient_until:
            runtime.sleep(0.05)
        agents = [agent for _, agent in sorted(self._agents.items()) if agent.game in (game, None)]
        return {agent.name: agent for agent in agents}

    def has_changed(self, version: Version | None) -> bool:
        return version is not None and all(agent.version != version for agent in self._agents.values())

    def close(self) -> None:
        self._closed = True

    def _watch(self, folder: Path) -> None:
        while not self._closed:
            try:
                self._look(runtime.off_hub(_versions, folder))
            except (InputError, OSError):
                self._look([])  # The folder has gone, or a file went while it was listed.
            runtime.sleep(_POLL_SECONDS)

    def _look(self, versions: list[Version]) -> None:
        for path in self._agents.keys() - {path for path, _ in versions}:
            del self._agents[path]
            self._announce()
        for version in versions:
            known = self._agents.get(version[0])
            if version[0] not in self._reading and (known is None or known.version != version):
                self._reading.add(version[0])
                runtime.spawn(self._read, version)

    def _read(self, version: Version) -> None:
        path = version[0]
        with self._readers, self._pool.dedicated(SEAT_MODULE, AGENT_NICENESS) as worker:
            try:
                with closing(worker.open()) as channel:
                    found = channel.call("describe", self._seconds, path=str(path))
                found["tunable"] = _tunable(path.stem, found["parameters"])
            except (InputError, WorkerError) as error:
                runtime.log.warning("%s does not load: %s", path.name, error)
                found = {
                    "game": self._agents[path].game if path in self._agents else None,
                    "error": str(error),
                }
            finally:
                self._reading.discard(path)
        self._agents[path] = OwnAgent(self._name(path, found["game"]), version, **found)
        self._announce()

    def _name(self, path: Path, game: str | None) -> str:
        """The file's name, made fit for a SPEC and different from every other agent's."""
        taken = {name for each in ([game] if game else MODULES) for name in agents_of(each)}
        taken |= {PERSON, FRIEND, *(agent.name for other, agent in self._agents.items() if other != path)}
        name = re.sub(r"[^\w.-]+", "-", path.stem)
        while name in taken:
            name = f"my-{name}"
        return name

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()


def _versions(folder: Path) -> list[Version]:
    helpers = [_stamp(path) for path in sorted(folder.glob("_*.py"))]
    return [(path.absolute(), (_stamp(path), *helpers)) for path in agent_files(folder)]


def _stamp(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_mtime_ns, stat.st_size


def _tunable(name: str, parameters: list[dict[str, Any]]) -> type[Tunable]:
    declared = {
        each["name"]: param(
            each["default"], low=each.get("low"), high=each.get("high"), choices=each.get("choices")
        )
        for each in parameters
    }
    return type(name, (Tunable,), declared)
