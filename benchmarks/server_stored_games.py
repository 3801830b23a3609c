"""A server with 100,000 stored games: `python -m benchmarks.server_stored_games [GAMES] [--postgresql]`.

Every game is a finished, ranked game of 2048, so that one score page has them all to sort.
"""

import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, sleep, time

import psycopg
from sqlalchemy import Connection, Table, insert

from benchmarks.server_rig import Served, serving
from games.engine.credit import KINDS
from games.match import PERSON, Match, Mover, opening
from games.registry import rules as rules_of
from scripts.postgresql import PostgreSQL
from server.storage import schema
from server.storage.database import Database
from server.storage.record import Record, SavedGame
from server.storage.rows import Row, changed_rows
from server.web.visitors import COOKIE, visitor_of

GAMES = 100_000
VISITORS = 500
AT_ONCE = 40
_SCORES = "/app/scores?game=2048"


def cookie_of(number: int) -> str:
    return f"{COOKIE}={number:032}"


def fill(connection: Connection, games: int) -> None:
    """Stores one real game many times over, with other players, times and scores."""
    rules, rng = rules_of("2048"), Random(0)
    match = Match.begin(rules, opening(rules, 0), 0)
    while not rules.outcome(match.state):
        match = match.play(rng.choice(rules.actions(match.state)), Mover(PERSON, "someone"))
    record = Record(settings=rules.settings(match.start), origin="new", visitor="someone")
    model = list(changed_rows(SavedGame(record, match), None))
    visitors = [visitor_of({"HTTP_COOKIE": cookie_of(number)}) for number in range(VISITORS)]
    rows: defaultdict[Table, list[Row]] = defaultdict(list)
    for number in range(games):
        key, moment = f"{rng.getrandbits(64):016x}", time() - games + number
        own = {"id": key, "game_id": key, "visitor": rng.choice(visitors), "kind": rng.choice(KINDS)}
        varied = own | {"score": rng.randrange(10**5), "updated": moment, "finished": moment}
        for table, row in model:
            rows[table].append({name: varied.get(name, value) for name, value in row.items()})
        rows[schema.rooms].append({**varied, "setup": {}})
        if number % 5000 == 0 or number == games - 1:
            while rows:
                table, some = rows.popitem()
                connection.execute(insert(table), some)


def timed(served: Served, path: str, visitor: int = 0) -> float:
    began = perf_counter()
    with closing(HTTPConnection("127.0.0.1", served.port)) as connection:
        connection.request("GET", path, headers={"Cookie": cookie_of(visitor)})
        reply = connection.getresponse()
        assert reply.status == 200 and len(reply.read()) > 1000
    return (perf_counter() - began) * 1000


def measure(data: str, *options: str) -> None:
    began = perf_counter()
    with serving(data, *options) as served:
        timed(served, "/")
        print(f"From the start to the lobby: {perf_counter() - began:.2f} s ({served.cpu():.2f} s of CPU)")
        sleep(3)  # The workers are starting.
        cpu, pages = served.cpu(), [timed(served, _SCORES) for _ in range(20)]
        cost = f"{(served.cpu() - cpu) / 20 * 1000:.0f} ms of the server's CPU"
        print(f"A score page: median {median(pages):.0f} ms, worst {max(pages):.0f} ms of 20 ({cost})")
        print(f"History, alone: median {median(timed(served, '/app/history') for _ in range(20)):.0f} ms")
        with ThreadPoolExecutor(AT_ONCE) as crowd:
            asked = [crowd.submit(timed, served, _SCORES, number + 1) for number in range(AT_ONCE)]
            waits = [timed(served, "/app/history")]
            while not all(page.done() for page in asked):
                waits.append(timed(served, "/app/history"))
        print(f"History during {AT_ONCE} score pages: worst {max(waits):.0f} ms of {len(waits)}")
        print(f"The last of those pages: {max(page.result() for page in asked):.0f} ms")


def main(games: int, on_postgresql: bool) -> None:
    with ExitStack() as stack:
        data, url = stack.enter_context(tempfile.TemporaryDirectory()), None
        if on_postgresql:
            url = stack.enter_context(
                PostgreSQL(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            ).url()
        with closing(Database(url or Path(data))) as database:
            database.run(lambda connection: fill(connection, games))
            if url:  # As its background process soon would.
                with psycopg.connect(url, autocommit=True) as connection:
                    connection.execute("VACUUM ANALYZE")
        print(f"{games:,} games in {'PostgreSQL' if url else 'SQLite'}")
        measure(data, *(["--database", url] if url else []))


if __name__ == "__main__":
    main(int(next(filter(str.isdigit, sys.argv), GAMES)), "--postgresql" in sys.argv)
