"""Two real servers on one PostgreSQL, each asked directly. The tests say when one counts as dead."""

from contextlib import ExitStack, closing
from functools import partial

import psutil
import pytest
from distributed import LocalCluster
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from ai.ladder.session import Session
from ai.runtime.entrant import Entrant
from server.storage import ladders, lease_rows, schema
from server.storage.database import Database
from tests.support.jobs import PROMPT_WORKERS
from tests.support.playing import match_of, move, play_out
from tests.support.postgresql import new_database
from tests.support.server import PATIENCE, Server, wait_for

_PRELUDE = f"""
import server.factory
{PROMPT_WORKERS}
server.web.relay._ANSWER_SECONDS = server.web.relay._SILENT_SECONDS = {PATIENCE}
server.web.sockets._FAILOVER_PING_SECONDS = 25
"""


class Site:
    def __init__(self, servers, database, dask):
        self.servers, self.database, self.dask = servers, database, dask

    def visitors(self):
        """One visitor, as each server meets them."""
        here, there = (server.visitor() for server in self.servers)
        here.get("/scores")
        there.cookies = here.cookies
        return here, there

    def read(self, query):
        return self.database.browse(lambda connection: connection.execute(query).all())

    def declare_dead(self, server):
        port = int(server.url.rpartition(":")[2])
        (row,) = self.read(select(schema.servers).filter_by(port=port))
        self.database.run(partial(lease_rows.evict, server=row.id, last_beat=row.beats))

    def stored_moves(self, seat):
        return self.read(select(schema.games.c.length).filter_by(id=seat.room["record"]))[0].length


@pytest.fixture(scope="module")
def site(postgresql, tmp_path_factory):
    url = new_database(postgresql)
    with ExitStack() as stack:
        loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
        dask = stack.enter_context(
            LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback)
        )
        config = {"database": url, "cluster": dask.scheduler_address}
        options = {
            "limits": {"lease_seconds": 36_000},
            "prelude": _PRELUDE,
            "config": config,
        }
        servers = [
            stack.enter_context(Server(tmp_path_factory.mktemp("server"), **options)) for _ in range(2)
        ]
        yield Site(servers, stack.enter_context(closing(Database(url))), dask)
    assert not any("Traceback" in server.log for server in servers)


def metric(visitor, name):
    families = text_string_to_metric_families(visitor.get("/metrics").text)
    return next(each.samples[0].value for each in families if each.name == f"pentacade_{name}")


def test_games_history_and_scores_are_the_same_from_each(site):
    here, there = site.visitors()
    seat = there.join(**here.open_room("2048", seed=1))
    assert (metric(here, "rooms"), metric(there, "rooms"), metric(there, "relayed")) == (0, 1, 0)
    assert here.get(f"/watch/{seat.room['id']}").ok
    spectator = here.join(seat.room["id"])
    move(seat, 3)
    assert spectator.until(lambda frame: frame["index"] == 3)["position"] == seat.frame["position"]
    assert (metric(here, "rooms"), metric(here, "relayed")) == (0, 1)

    here.put("/app/nickname", json={"nickname": "Zoë"})
    seat.do("agent", spec="random")
    replay = seat.finish()
    assert [game["id"] for game in here.history()] == [replay]
    assert match_of(here, replay).state.score == seat.frame["position"]["score"]
    (table,) = here.get("/app/scores?game=2048").json()["tables"]
    assert [(entry["id"], entry["nickname"]) for entry in table["assisted"]] == [(replay, "Zoë")]
    upload = here.post("/app/replays", data=there.get(f"/app/replays/{replay}").content).json()["id"]
    assert there.play("2048", replay=upload).frame["length"] == seat.frame["length"]

    # While it is open there, playing on from it here must make a copy.
    move(again := here.play("2048", replay=replay))
    assert again.room["record"] != replay
    assert here.delete(f"/app/history/{replay}").ok
    seat.wait(lambda: seat.events["closed"])
    assert there.get(f"/app/replays/{replay}").status_code == 404
    assert here.get("/readyz").json() == {"status": "ok"}


def test_a_friend_joins_through_the_other_server(site):
    host, guest = site.visitors()[0].play("tictactoe", opponent="friend"), site.visitors()[1]
    friend = guest.join(**guest.post(f"/app/invitations/{host.room['invite']}").json())
    for cell, seat in enumerate([host, friend] * 3 + [host]):
        seat.until(lambda frame, cell=cell: frame["index"] == cell)
        move(seat)
    replay = friend.wait(lambda: friend.room["replay"])
    assert [game["id"] for game in guest.history()] == [replay]


def test_a_game_is_resumed_wherever_it_was_left_unless_it_is_open(site):
    here, there = site.visitors()
    left, still_open = here.play("2048"), there.play("2048")
    for seat in (left, still_open):
        move(seat)
        wait_for(partial(site.stored_moves, seat))
    assert here.open_room("2048", resume=True)["room"] not in (left.room["id"], still_open.room["id"])
    left.close()
    wait_for(lambda: there.open_room("2048", resume=True) == left.ticket)
    assert there.join(**left.ticket).frame["position"] == left.frame["position"]


def test_a_frozen_server_loses_its_room_and_cannot_overwrite_it(site):
    (here, there), frozen = site.visitors(), psutil.Process(site.servers[0].process.pid)
    move(stale := here.play("tictactoe", opponent="person"), 2)
    wait_for(lambda: site.stored_moves(stale) == 2)
    frozen.suspend()
    try:
        stale.emit("act", {"action": 8})
        site.declare_dead(site.servers[0])
        replay = play_out(there.join(**stale.ticket))
    finally:
        frozen.resume()
    stale.wait(lambda: stale.events["moved"])
    assert match_of(here, replay).actions == match_of(there, replay).actions == list(range(7))
    assert here.join(**stale.ticket).frame["index"] == 7


def test_the_ladder_plays_on_dask_and_a_server_without_the_agents_shows_it(site):
    session, played = Session(), site.dask.scheduler.n_tasks
    session.use_cluster(site.dask.scheduler_address)
    session.enter("snake", {"v1": Entrant.built_in("random").model_dump()}, [])
    progress = wait_for(lambda: (news := session.advance()).finished and news)
    session.finish()
    assert site.dask.scheduler.n_tasks >= played + len(progress.finished)
    site.database.run(partial(ladders.enter_versions, game="snake", present={"random": "v1"}))
    site.database.run(partial(ladders.save_progress, progress=progress))
    site.database.run(partial(ladders.save_state, game="snake", state=ladders.State({"v1": True})))
    (entry,) = site.servers[1].visitor().get("/api/v1/ladders/snake").json()["agents"]
    assert (entry["agent"], entry["games"]) == ("random", len(progress.finished))


def test_jobs_play_on_dask_and_a_clean_stop_hands_everything_over(site):
    here, there = site.visitors()
    order = {"game": "2048", "agents": ["random"], "games": 2, "max_moves": 5}
    site.dask.scale(0)
    wait_for(lambda: not site.dask.scheduler.workers)
    run = f"/app/arena/runs/{here.post('/app/arena/runs', json=order).json()['id']}"
    assert there.post("/app/arena/runs", json=order).status_code == 429
    move(seat := here.play("2048"), 2)

    assert site.servers[0].stop() == 0
    assert there.join(**seat.ticket).frame["position"] == seat.frame["position"]
    assert there.get(run).json()["finished"] == 0
    site.dask.scale(1)
    wait_for(lambda: not there.get(run).json()["running"])
    games = there.get(f"{run}/games/0").json()["games"]
    assert [match_of(there, game["replay"].removeprefix("/replay/")).index for game in games] == [5, 5]
