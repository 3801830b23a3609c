"""The agents in the `--agents` folder, copied and read again whenever one is saved."""

import re
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from ai.parameters import Tunable, param
from ai.registry import agents_of
from ai.runtime import folder
from ai.runtime.entrant import Entrant
from ai.runtime.session import Answer
from ai.runtime.snapshot import Snapshots
from games.errors import InputError
from games.match import OPENING, PERSON
from games.registry import MODULES
from server import runtime
from server.agents.pool import Pool
from server.agents.process import WorkerError
from server.config import Config
from server.storage.record import FRIEND

_POLL_SECONDS = 0.5
_REST_PER_SCAN = 10
"""A large folder is scanned less often."""
_FIRST_LOOK_SECONDS = 15
_READERS = 3

Version = list[tuple[Path, folder.Stamp | None]]
"""The time and the size of each file on which an agent depends."""


@dataclass(frozen=True)
class OwnAgent:
    name: str
    entrant: Entrant
    game: str | None
    """Unknown if it has never loaded."""
    description: str = ""
    parameters: list[dict[str, Any]] = field(default_factory=list)
    error: str | None = None
    tunable: type[Tunable] = Tunable
    """Checks parameters as the user's class would, which never enters the server's process."""


class OwnAgents:
    def __init__(self, config: Config, pool: Pool) -> None:
        self._config, self._pool = config, pool
        self._agents: dict[Path, OwnAgent] = {}
        self._versions: dict[Path, Version] = {}
        self._reading: set[Path] = set()
        self._readers = runtime.new_lock(_READERS)
        self._snapshots: Snapshots | None = None
        self._patient_until = 0.0
        self.listeners: list[Callable[[], None]] = []
        """Each is called when the list or an agent has changed."""
        if config.agents:
            self._snapshots = Snapshots([config.data])
            self._patient_until = monotonic() + _FIRST_LOOK_SECONDS
            self._scanner = _Scanner(config.agents.absolute(), self._snapshots.hidden, config.trust)
            self._notice(self._scanner.scan())
            runtime.spawn(self._watch)

    def of(self, game: str) -> dict[str, OwnAgent]:
        """Returns the game's agents by name. Just after a start, it waits for the files to be read."""
        while self._reading and monotonic() < self._patient_until:
            runtime.sleep(0.05)
        agents = [agent for _, agent in sorted(self._agents.items()) if agent.game in (game, None)]
        return {agent.name: agent for agent in agents}

    def has_changed(self, entrant: Entrant) -> bool:
        known = self._agents.get(Path(entrant.source))
        return known is None or known.entrant.snapshot != entrant.snapshot

    def close(self) -> None:
        snapshots, self._snapshots = self._snapshots, None
        if snapshots:
            snapshots.close()

    def _watch(self) -> None:
        while self._snapshots:
            began = monotonic()
            with suppress(OSError):  # A file went while it was listed.
                self._notice(runtime.off_hub(self._scanner.scan))
            runtime.sleep(max(_POLL_SECONDS, _REST_PER_SCAN * (monotonic() - began)))

    def _notice(self, versions: dict[Path, Version]) -> None:
        for entry in self._versions.keys() - versions.keys() - self._reading:
            del self._versions[entry]
            self._agents.pop(entry, None)
            self.announce()
        for entry, version in versions.items():
            if entry not in self._reading and self._versions.get(entry) != version:
                self._versions[entry] = version
                self._reading.add(entry)
                runtime.spawn(self._read, entry)

    def _read(self, entry: Path) -> None:
        try:
            with self._readers:
                if not self._snapshots:
                    return
                entrant = Entrant.on_disk(entry.name, entry, trusted=self._config.trust)
                entrant = runtime.off_hub(self._snapshots.take, entrant, list(self._versions))
                self._agents[entry] = self._describe(entry, entrant)
        finally:
            self._reading.discard(entry)
        self.announce()

    def _describe(self, entry: Path, entrant: Entrant) -> OwnAgent:
        limits = self._config.limits
        try:
            with closing(self._pool.for_outside().open()) as channel:
                request = {"entrant": entrant.model_dump(), "seconds": limits.own_warm_up_seconds}
                answer = channel.call_for(Answer, "describe", limits.warm_up_seconds, **request)
            if answer.fault is not None:
                raise InputError(answer.fault)
            game, text, parameters = (answer.description[key] for key in ("game", "text", "parameters"))
            tunable = _tunable(parameters)
        except (InputError, WorkerError) as error:
            runtime.log.warning("%s does not load: %s", entry.name, error)
            if isinstance(error, WorkerError):  # That is no fault of the file's, so it is read again.
                self._versions[entry] = []
            game = self._agents[entry].game if entry in self._agents else None
            return OwnAgent(self._name(entry, game), entrant, game, error=str(error))
        return OwnAgent(self._name(entry, game), entrant, game, text, parameters, tunable=tunable)

    def _name(self, entry: Path, game: str | None) -> str:
        """Returns the entry's name, made fit for a SPEC and different from every other agent's."""
        taken = {name for each in ([game] if game else MODULES) for name in agents_of(each)}
        taken |= {PERSON, FRIEND, OPENING}
        taken |= {agent.name for other, agent in self._agents.items() if other != entry}
        name = re.sub(r"[^\w.-]+", "-", entry.name if entry.is_dir() else entry.stem)
        while name in taken:
            name = f"my-{name}"
        return name

    def announce(self) -> None:
        for listener in self.listeners:
            listener()


class _Scanner:
    """Works out each agent's version, but only when some file of the folder has changed."""

    def __init__(self, root: Path, hidden: set[Path], trusted: bool) -> None:
        self._root, self._hidden, self._trusted = root, hidden, trusted
        self._stamps: Version = []
        self._versions: dict[Path, Version] = {}

    def scan(self) -> dict[Path, Version]:
        if (stamps := folder.stamps_below(self._root, self._hidden)) != self._stamps:
            main = folder.main_file(self._root)  # In one student's own folder, the rest are its helpers.
            entries = [main] if main and folder.is_one_agent(self._root) else folder.find_agents(self._root)
            self._versions = {entry: self._version(entry) for entry in entries}
            self._stamps = stamps
        return self._versions

    def _version(self, entry: Path) -> Version:
        files = folder.needed_files(entry, self._hidden)
        if entry.is_file():
            files += sorted(self._root.glob("_*.py"))  # It may import them by a name that it works out.
        if self._trusted:  # It may write beside itself as it plays, which must not start it again.
            files = folder.program_files(folder.main_file(entry) or entry, files)
        return [(path, folder.stamp(path)) for path in files]


def _tunable(parameters: list[dict[str, Any]]) -> type[Tunable]:
    """Raises InputError, since the agent's own process described them."""
    try:
        declared = {
            each["name"]: param(
                each["default"], low=each.get("low"), high=each.get("high"), choices=each.get("choices")
            )
            for each in parameters
        }
        return type("Parameters", (Tunable,), declared)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"its parameters are malformed: {error}") from None
