"""Which server owns a room, a game or a job.

A lease lasts while its server's heartbeat goes on, and every write under it checks its epoch in the same
transaction. With SQLite there is one server, which gets every lease without asking the database.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from time import monotonic
from typing import TypeVar

from prometheus_client import CollectorRegistry, Counter
from sqlalchemy import Connection

from server import runtime
from server.config import EVERY_ADDRESS, Config
from server.errors import HeldElsewhere, Holder, Unavailable
from server.storage import lease_rows
from server.storage.database import Database

T = TypeVar("T")

MISSED_BEATS = 5
"""A server is taken for dead by another that has made this many heartbeats in a row while it made none.

So no clocks are compared, and the time for which the database was away counts against nobody.
"""


class LeaseLost(Unavailable):
    def __init__(self) -> None:
        super().__init__("another server has taken this over")


@dataclass(eq=False)
class Lease:
    name: str
    epoch: int
    """Never the same twice on one server."""
    is_recorded: bool
    is_lost: bool = False
    used: float = field(default_factory=monotonic)


class Leases:
    def __init__(self, database: Database, config: Config, metrics: CollectorRegistry | None = None) -> None:
        self.is_shared = database.is_shared
        self.server = database.client_name
        self.on_beat: list[Callable[[], None]] = []
        """Each is called about once a second, to take up work that nobody holds. It may raise Unavailable."""
        self.on_loss: list[Callable[[], None]] = []
        """Each is called as soon as leases are lost, and may not wait."""
        self.held: dict[str, Lease] = {}
        """By name. A lost one stays until it is released or taken again."""
        self._losses = Counter(
            "pentacade_leases_lost", "Leases that other servers took over.", registry=metrics
        )
        self._database = database
        self._host, self._port = None if config.host in EVERY_ADDRESS else config.host, config.port
        beat_seconds = config.limits.lease_seconds / MISSED_BEATS
        self._epochs = count(1)
        self._silences: dict[tuple[str, int], int] = {}
        """For each other server and its last beat, how many beats this one has made since."""
        self._closed = False
        if self.is_shared:
            database.run(lease_rows.forget_unowned)
            self.beat()
            runtime.spawn(self._repeat, [self.beat], beat_seconds)
        runtime.spawn(self._repeat, self.on_beat, min(beat_seconds, 1))

    def claim(self, name: str) -> Lease:
        """Returns a lease without waiting. If it is new, the first write under it will ask the database."""
        if name not in self.held:
            self.held[name] = Lease(name, next(self._epochs), is_recorded=not self.is_shared)
        self.held[name].used = monotonic()
        return self.held[name]

    def take(self, name: str) -> Lease:
        """Returns a lease that this server has, or else asks for it. Raises HeldElsewhere or Unavailable."""
        if self.claim(name).is_lost:
            del self.held[name]
        lease = self.claim(name)
        if not lease.is_recorded:
            take = partial(lease_rows.take, name=name, server=self.server, epoch=lease.epoch)
            if holder := self._database.run(take):
                self._forget(lease)
                raise HeldElsewhere(holder)
            lease.is_recorded = True
        return lease

    def other_holder(self, name: str) -> Holder | None:
        """Returns the other server that holds a lease, if one does. Raises Unavailable."""
        lease = self.held.get(name)
        if not self.is_shared or (lease and lease.is_recorded and not lease.is_lost):
            return None
        return self._database.browse(partial(lease_rows.other_holder, name=name, server=self.server))

    def write(self, leases: Lease | Collection[Lease], work: Callable[[Connection], T]) -> T:
        """Runs a transaction in which the leases cannot change hands. Raises LeaseLost or Unavailable."""
        needed = [leases] if isinstance(leases, Lease) else leases
        lost = [lease for lease in needed if lease.is_lost]

        def fenced(connection: Connection) -> T:
            new = {lease.name: lease.epoch for lease in needed if not (lease.is_recorded or lease.is_lost)}
            lease_rows.record(connection, self.server, new)
            epochs = lease_rows.lock_own(connection, self.server, [lease.epoch for lease in needed])
            lost.extend(lease for lease in needed if lease.epoch not in epochs)
            if lost:
                raise LeaseLost
            return work(connection)

        try:
            result = self._database.run(fenced if self.is_shared else work)
        finally:
            self._lose(lost)
        for lease in needed:
            lease.is_recorded = True
        return result

    def release(self, *leases: Lease) -> None:
        """If the database fails, the leases stay with this server, which can still take them again."""
        for lease in leases:
            self._forget(lease)
        if leases and self.is_shared:
            epochs = [lease.epoch for lease in leases]
            with suppress(Unavailable):
                self._database.run(partial(lease_rows.release, server=self.server, epochs=epochs))

    def beat(self) -> None:
        """Shows that this server lives, notices its losses, and frees a dead server's leases."""
        recorded = [lease for lease in self.held.values() if lease.is_recorded]
        earlier, self._silences = self._silences, {}
        beats, epochs = self._database.run_at_once(
            partial(lease_rows.beat, server=self.server, host=self._host, port=self._port)
        )
        self._lose([lease for lease in recorded if lease.epoch not in epochs])
        self._silences = {beat: earlier.get(beat, -1) + 1 for beat in beats}
        for (server, beat), missed in self._silences.items():
            if missed >= MISSED_BEATS:
                self._database.run_at_once(partial(lease_rows.evict, server=server, last_beat=beat))

    def close(self) -> None:
        """Gives up every lease, so that other servers need not wait for them."""
        self._closed = True
        if self.is_shared:
            with suppress(Unavailable):
                self._database.run(partial(lease_rows.leave, server=self.server))

    def _forget(self, lease: Lease) -> None:
        lease.is_lost = True
        if self.held.get(lease.name) is lease:
            del self.held[lease.name]

    def _lose(self, leases: list[Lease]) -> None:
        if news := [lease for lease in leases if not lease.is_lost]:
            runtime.log.warning("Another server has taken over %d rooms, games or jobs.", len(news))
            self._losses.inc(len(news))
            for lease in news:
                lease.is_lost = True
            for listener in self.on_loss:
                listener()

    def _repeat(self, tasks: list[Callable[[], None]], seconds: float) -> None:
        while True:
            runtime.sleep(seconds)
            for task in list(tasks):
                if self._closed:
                    return
                try:
                    task()
                except Unavailable:
                    pass
                except Exception:
                    runtime.log.exception("A regular task failed")
