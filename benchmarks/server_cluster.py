"""600 games by hand on two servers: `python -m benchmarks.server_cluster [GAMES [SECONDS]]`.

nginx, PostgreSQL and the players share the servers' machine. At the end, one server is killed.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from time import perf_counter

import psutil
import psycopg

from benchmarks.server_crowd import Person, people, take_delays
from benchmarks.server_rig import Loop, RoomClient, Served, percentiles, serving
from scripts.nginx import nginx
from scripts.postgresql import PostgreSQL

GAMES = 600
SECONDS = 15
_SETTLING_SECONDS = 3
_FAILOVER_SECONDS = 60
_RETRY_SECONDS = (0.5, 1, 2)
"""A page's waits between its tries, each varied by half and at most the last."""


class Returner(RoomClient):
    """Connects again as a page does, and notes when its game is back."""

    def __init__(self, served: Served, player: Person, returned: dict[Person, float], tries: int) -> None:
        super().__init__(player.loop, served, player.room, player.token)
        self._served, self._player, self._returned, self._tries = served, player, returned, tries

    def on_frame(self, text: bytes) -> None:
        self._returned.setdefault(self._player, perf_counter())

    def on_text(self, text: bytes) -> None:
        super().on_text(text)
        if self.refusals:
            self.close()

    def close(self) -> None:
        if not self.closed:
            try_again(self._served, self._player, self._returned, self._tries + 1)
        super().close()


def try_again(served: Served, player: Person, returned: dict[Person, float], tries: int) -> None:
    wait = _RETRY_SECONDS[min(tries, 2)] * Random(f"{player.room} {tries}").uniform(0.5, 1.5)
    player.loop.after(min(wait, _RETRY_SECONDS[-1]), lambda: Returner(served, player, returned, tries))


def cpu_of(process: psutil.Process) -> float:
    """Returns the seconds that a process and its children have used."""
    seconds = 0.0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(each.cpu_times()[:4])
    return seconds


def measure_play(
    loop: Loop, players: Sequence[Person], servers: Sequence[Served], database: PostgreSQL, seconds: float
) -> None:
    own = psutil.Process()
    postmaster = psutil.Process(int((database.folder / "postmaster.pid").read_text().split()[0]))
    (proxy,) = (child for child in own.children() if child.name() == "nginx")

    def usage() -> dict[str, float]:
        used = {f"server {number}": each.cpu() for number, each in enumerate(servers, start=1)}
        used["their workers"] = sum(each.worker_cpu() for each in servers)
        return used | {
            "PostgreSQL": cpu_of(postmaster),
            "nginx": cpu_of(proxy),
            "players": sum(own.cpu_times()[:2]),
        }

    with psycopg.connect(database.url(), autocommit=True) as connection:

        def log_bytes() -> float:
            return float(connection.execute("SELECT pg_current_wal_lsn() - '0/0'").fetchall()[0][0])

        take_delays(players)
        before, logged = usage(), log_bytes()
        loop.run(seconds)
        shares = [f"{name} {(used - before[name]) / seconds:.0%}" for name, used in usage().items()]
        print(f"  input to frame: {percentiles(take_delays(players))} inputs")
        print(f"  of a core: {', '.join(shares)}")
        print(f"  PostgreSQL's log: {(log_bytes() - logged) / seconds / 1e6:.2f} MB a second")
    refusals = Counter(text for each in players for text in each.refusals)
    print(f"  dropped: {loop.dropped}; refusals: {refusals.total()} {refusals.most_common(2) or ''}")


def measure_failover(loop: Loop, site: Served, players: Sequence[Person], victim: Served) -> None:
    """The other players play on meanwhile."""
    players, began = [each for each in players if not each.closed], perf_counter()
    victim.process.kill()
    returned: dict[Person, float] = {}
    stranded: set[Person] = set()

    def notice() -> None:
        for player in {each for each in players if each.closed} - stranded:
            stranded.add(player)
            try_again(site, player, returned, 0)
        loop.after(0.1, notice)

    notice()
    loop.run(1)
    loop.run(_FAILOVER_SECONDS, lambda: len(returned) == len(stranded))
    times = sorted(moment - began for moment in returned.values())
    when = f"after {times[0]:.1f} to {times[-1]:.1f} s" if times else f"within {_FAILOVER_SECONDS} s"
    print(f"  a server is killed: {len(times)} of its {len(stranded)} players are back {when}")


def main(games: int = GAMES, seconds: float = SECONDS) -> None:
    with ExitStack() as stack:
        data, tables = (stack.enter_context(tempfile.TemporaryDirectory()) for _ in range(2))
        database = stack.enter_context(PostgreSQL(Path(tables)))
        servers = [stack.enter_context(serving(data, "--database", database.url())) for _ in range(2)]
        site = Served(stack.enter_context(nginx([each.port for each in servers])), psutil.Process())
        print(f"{games} people play on two servers, with {psutil.cpu_count()} cores for everything:")
        loop = Loop()
        players = people(loop, site, games)
        loop.wait(lambda: all(each.frames or each.closed or each.refusals for each in players), 30)
        loop.run(_SETTLING_SECONDS)
        measure_play(loop, players, servers, database, seconds)
        measure_failover(loop, site, players, servers[0])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
