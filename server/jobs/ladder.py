"""Keeps the ladders in step with the `--agents` folder, and has a worker play until they settle.

Of several servers, the one that holds the ladders' lease does that, and all show what it has stored.
"""

import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from ai.arena.ranking import rank
from ai.ladder.terms import Progress, Standing, version_of, yardsticks_of
from ai.runtime.entrant import Entrant
from games.errors import InputError
from games.registry import MODULES
from server import runtime
from server.agents.process import Channel, WorkerError
from server.errors import Unavailable
from server.jobs.arena import LOWEST_NICENESS
from server.services import Services
from server.storage import ladders as stored
from server.storage.ladders import State, Version
from server.storage.leases import Lease

REPLAY_PREFIX = "ladder-"

_LEASE = "ladders"
_REPLY_SECONDS = 600
"""The worker answers within a second or two, unless the rooms leave it no time."""
_RETRY_SECONDS = 30


class Place(NamedTuple):
    rank: int
    version: Version
    standing: Standing


class Ladder(NamedTuple):
    """It is empty unless the folder has an agent for its game."""

    state: State
    versions: dict[str, Version]
    """Earlier ones too, oldest first."""

    def places(self) -> list[Place]:
        """Returns the present versions that have a standing, best first."""
        present = [self.versions[key] for key in self.state.present]
        rated = [(version, version.standing) for version in present if version.standing]
        order = rank([each.value for _, each in rated], [each.faults / each.games for _, each in rated])
        return [Place(place.rank, *rated[place.agent]) for place in order]

    def history(self, agent: str) -> list[Version]:
        return [version for version in self.versions.values() if version.agent == agent]

    def is_yardstick(self, version: Version) -> bool:
        return self.state.present[version.id]


class Ladders:
    def __init__(self, services: Services) -> None:
        self._catalogue, self._database, self._leases = services.catalogue, services.database, services.leases
        self._config = services.config
        self._lease: Lease | None = None
        self._entrants: dict[str, dict[str, Entrant]] = {}
        """By game, and then by version."""
        self._states: dict[str, State] = {}
        """By game, as they were last stored."""
        self._unread: set[str] = set()
        """The games whose agents may have changed."""
        self._untold: set[str] = set()
        """The games whose entrants have changed since the worker was told them."""
        self._reading, self._alarm = runtime.new_lock(), runtime.Alarm()
        self._closed = False
        services.library.replay_files[REPLAY_PREFIX] = self._read_replay
        if services.config.agents:
            services.catalogue.listeners.append(self._notice_change)
            services.leases.on_beat.append(self._take_lease)
            with suppress(Unavailable):
                self._take_lease()
            runtime.spawn(self._run)

    def of(self, game: str) -> Ladder:
        """Returns a game's ladder, with the agents that the folder has now."""
        if not (self._config.agents or self._database.is_shared):
            return Ladder(State(), {})
        self._catch_up(game)
        state, versions = self._database.browse(partial(stored.load_ladder, game=game))
        return Ladder(state, {version.id: version for version in versions})

    def close(self) -> None:
        self._closed = True

    @property
    def _is_ours(self) -> bool:
        return self._lease is not None and not self._lease.is_lost

    def _take_lease(self) -> None:
        if not self._is_ours:
            self._lease = self._leases.take(_LEASE)
            self._entrants, self._states = {}, {}
            self._notice_change()

    def _write(self, work: Callable[[Connection], object]) -> None:
        assert self._lease
        self._leases.write(self._lease, work)

    def _notice_change(self) -> None:
        self._unread.update(MODULES)
        self._alarm.ring()

    def _catch_up(self, game: str) -> None:
        with self._reading:
            if game in self._unread and self._is_ours:
                self._unread.remove(game)
                try:
                    self._read_agents(game)
                except InputError:
                    self._unread.add(game)
                    raise

    def _read_agents(self, game: str) -> None:
        own = [agent for agent in self._catalogue.describe(game) if agent["own"]]
        names = [agent["name"] for agent in own if "error" not in agent]
        # All at once: waiting in between could let the folder change.
        chosen = [
            self._catalogue.choose(game, name) for name in ([*yardsticks_of(game), *names] if names else [])
        ]
        entrants = {version_of(game, each.entrant): each.entrant for each in chosen}
        state = self._states.get(game, State())
        has_changed = entrants.keys() != state.present.keys()
        if has_changed:
            present = {entrant.label: key for key, entrant in entrants.items()}
            self._write(partial(stored.enter_versions, game=game, present=present))
        yardsticks = {key: entrant.kind == "built-in" for key, entrant in entrants.items()}
        broken = [agent["name"] for agent in own if "error" in agent]
        self._set_state(game, State(yardsticks, broken, state.is_settled and not has_changed))
        self._entrants[game] = entrants
        if has_changed:
            self._untold.add(game)

    def _set_state(self, game: str, state: State) -> None:
        if state != self._states.get(game):
            self._write(partial(stored.save_state, game=game, state=state))
            self._states[game] = state

    def _run(self) -> None:
        while not self._closed:
            try:
                if self._unsettled():
                    self._play_until_settled()
                else:
                    self._alarm.wait()
            except Unavailable:
                runtime.sleep(1)
            except (WorkerError, InputError) as error:
                if not self._closed:
                    runtime.log.warning("The ladder stopped, and will try again: %s", error)
                    runtime.sleep(_RETRY_SECONDS)

    def _unsettled(self) -> list[str]:
        for game in MODULES:
            self._catch_up(game)
        return [game for game, state in self._states.items() if self._is_ours and not state.is_settled]

    def _play_until_settled(self) -> None:
        lease = self._lease
        with (
            self._catalogue.pool.dedicated("ai.ladder.session", LOWEST_NICENESS) as worker,
            closing(worker.open(_REPLY_SECONDS)) as channel,
        ):
            if self._config.cluster:
                channel.call("use_cluster", _REPLY_SECONDS, address=self._config.cluster)
            self._untold.update(self._unsettled())
            while self._unsettled() and self._lease is lease:
                while self._untold:
                    self._tell(channel, self._untold.pop())
                self._record(channel.call_for(Progress, "advance", _REPLY_SECONDS))
            channel.call("finish", _REPLY_SECONDS)

    def _tell(self, channel: Channel, game: str) -> None:
        entrants = {key: entrant.model_dump() for key, entrant in self._entrants.get(game, {}).items()}
        results = self._database.browse(partial(stored.load_results, game=game))
        channel.call("enter", _REPLY_SECONDS, game=game, entrants=entrants, results=results)

    def _record(self, progress: Progress) -> None:
        if progress.finished or progress.standings:
            self._write(partial(stored.save_progress, progress=progress))
        with self._reading:
            for game, state in list(self._states.items()):
                is_settled = game not in progress.unsettled and game not in self._untold
                self._set_state(game, replace(state, is_settled=is_settled))

    def _read_replay(self, key: str) -> bytes | None:
        packed = self._database.browse(partial(stored.packed_replay, key=key))
        return zlib.decompress(packed) if packed else None
