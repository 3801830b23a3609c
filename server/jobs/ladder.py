"""Keeps the ladders in step with the `--agents` folder, and has a worker play until they settle."""

import zlib
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ai.arena.ranking import rank
from ai.ladder.terms import Progress, Standing, version_of, yardsticks_of
from ai.runtime.entrant import Entrant
from games.errors import InputError
from games.registry import MODULES
from server import runtime
from server.agents.process import Channel, WorkerError
from server.jobs.arena import LOWEST_NICENESS
from server.services import Services
from server.storage import ladders as stored
from server.storage.ladders import Version

REPLAY_PREFIX = "ladder-"

_REPLY_SECONDS = 600
"""The worker answers within a second or two, unless the rooms leave it no time."""
_RETRY_SECONDS = 30


class Place(NamedTuple):
    rank: int
    version: Version
    standing: Standing


@dataclass
class Ladder:
    """It is empty unless the folder has an agent for its game."""

    entrants: dict[str, Entrant] = field(default_factory=dict)
    """By version."""
    versions: dict[str, Version] = field(default_factory=dict)
    """Earlier ones too, oldest first."""
    broken: list[str] = field(default_factory=list)
    """The agents that do not load."""
    is_settled: bool = True

    def places(self) -> list[Place]:
        """Returns the present versions that have a standing, best first."""
        present = [self.versions[key] for key in self.entrants]
        rated = [(version, version.standing) for version in present if version.standing]
        order = rank([each.value for _, each in rated], [each.faults / each.games for _, each in rated])
        return [Place(place.rank, *rated[place.agent]) for place in order]

    def history(self, agent: str) -> list[Version]:
        return [version for version in self.versions.values() if version.agent == agent]

    def is_yardstick(self, version: Version) -> bool:
        return self.entrants[version.id].kind == "built-in"


class Ladders:
    def __init__(self, services: Services) -> None:
        self._catalogue, self._database = services.catalogue, services.database
        self._ladders = {game: Ladder() for game in MODULES}
        self._unread: set[str] = set()
        """The games whose agents may have changed."""
        self._untold: set[str] = set()
        """The games whose entrants have changed since the worker was told them."""
        self._reading, self._alarm = runtime.new_lock(), runtime.Alarm()
        self._closed = False
        services.library.replay_files[REPLAY_PREFIX] = self._read_replay
        if services.config.agents:
            services.catalogue.listeners.append(self._notice_change)
            self._notice_change()
            runtime.spawn(self._run)

    def of(self, game: str) -> Ladder:
        """Returns a game's ladder, with the agents that the folder has now."""
        with self._reading:
            if game in self._unread:
                self._unread.remove(game)
                try:
                    self._read_agents(game)
                except InputError:
                    self._unread.add(game)
                    raise
        return self._ladders[game]

    def close(self) -> None:
        self._closed = True

    def _notice_change(self) -> None:
        self._unread.update(MODULES)
        self._alarm.ring()

    def _read_agents(self, game: str) -> None:
        own = [agent for agent in self._catalogue.describe(game) if agent["own"]]
        names = [agent["name"] for agent in own if "error" not in agent]
        # All at once: waiting in between could let the folder change.
        chosen = [
            self._catalogue.choose(game, name) for name in ([*yardsticks_of(game), *names] if names else [])
        ]
        entrants = {version_of(game, each.entrant): each.entrant for each in chosen}
        ladder = self._ladders[game]
        if entrants.keys() != ladder.entrants.keys():
            present = {entrant.label: key for key, entrant in entrants.items()}
            found = self._database.run(partial(stored.enter_versions, game=game, present=present))
            ladder.versions, ladder.is_settled = {version.id: version for version in found}, False
            self._untold.add(game)
        ladder.entrants = entrants
        ladder.broken = [agent["name"] for agent in own if "error" in agent]

    def _run(self) -> None:
        while not self._closed:
            try:
                if self._unsettled():
                    self._play_until_settled()
                else:
                    self._alarm.wait()
            except (WorkerError, InputError) as error:
                if not self._closed:
                    runtime.log.warning("The ladder stopped, and will try again: %s", error)
                    runtime.sleep(_RETRY_SECONDS)

    def _unsettled(self) -> list[str]:
        return [game for game in MODULES if not self.of(game).is_settled]

    def _play_until_settled(self) -> None:
        with (
            self._catalogue.pool.dedicated("ai.ladder.session", LOWEST_NICENESS) as worker,
            closing(worker.open(_REPLY_SECONDS)) as channel,
        ):
            self._untold.update(self._unsettled())
            while self._unsettled():
                while self._untold:
                    self._tell(channel, self._untold.pop())
                self._record(channel.call_for(Progress, "advance", _REPLY_SECONDS))

    def _tell(self, channel: Channel, game: str) -> None:
        entrants = {key: entrant.model_dump() for key, entrant in self._ladders[game].entrants.items()}
        results = self._database.browse(partial(stored.load_results, game=game))
        channel.call("enter", _REPLY_SECONDS, game=game, entrants=entrants, results=results)

    def _record(self, progress: Progress) -> None:
        if progress.finished or progress.standings:
            self._database.browse(partial(stored.save_progress, progress=progress))
        for game, ladder in self._ladders.items():
            for key in progress.standings.keys() & ladder.versions.keys():
                ladder.versions[key].standing = progress.standings[key]
            ladder.is_settled = game not in progress.unsettled and game not in self._untold

    def _read_replay(self, key: str) -> bytes | None:
        packed = self._database.browse(partial(stored.packed_replay, key=key))
        return zlib.decompress(packed) if packed else None
