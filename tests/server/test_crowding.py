"""One client that drops its cookie, a class behind one address, and the limits of a connection."""

import errno
import os
import socket
from contextlib import closing, contextmanager, suppress

import pytest

from server import runtime
from server.agents.process import Worker, WorkerError
from server.clients import Clients, Source, counted_address, current_source
from server.errors import TooMany, Unavailable
from server.rates import VISITORS_PER_SOURCE, Quota, RateLimit
from tests.support.playing import move
from tests.support.server import Refused, Server

SMALL = {"rooms": 6, "rooms_assured": 2, "sockets": 6, "sockets_assured": 2}

# As on Windows, but with a limit of 40 sockets in place of 512.
SELECT_ONLY = """
import select
from server import runtime
def limited(*lists, real=select.select):
    if max(map(len, lists[:3])) > 40:
        raise ValueError("too many file descriptors in select()")
    return real(*lists)
runtime.selects.select.select = limited
runtime._WITH_SELECT = runtime._WITH_SELECT._replace(connections=30, pages=20)
"""


@contextmanager
def coming_from(address, has_cookie=True):
    token = current_source.set(Source(address, has_cookie))
    yield
    current_source.reset(token)


def flood(server, count):
    """Opens rooms and joins them, as a new visitor each time."""
    for _ in range(count):
        ticket = server.visitor().post("/app/rooms", json={"game": "2048"}).json()
        with suppress(KeyError, Refused):
            server.visitor().join(ticket["room"], ticket["token"])


def test_a_client_that_drops_its_cookie_keeps_out_neither_a_newcomer_nor_a_player_who_drops(tmp_path):
    with Server(tmp_path, limits=SMALL) as server:
        player = server.visitor().play("2048")
        move(player, 2)
        flood(server, 12)
        newcomer = server.visitor()
        newcomer.get("/")
        seat = newcomer.play("2048")
        player.close()
        flood(server, 12)
        move(seat)
        assert player.visitor.join(**player.ticket).frame["position"] == player.frame["position"]
        assert "Traceback" not in server.log


def test_a_class_at_one_address_fills_the_arcade_and_keeps_its_places(tmp_path):
    with Server(tmp_path, limits=SMALL, prelude="import server.clients as c; c.STAY_SECONDS = 0") as server:
        seats = [server.visitor().play("2048") for _ in range(6)]
        for seat in seats:
            move(seat)
        seats[0].close()
        forged = server.visitor().post("/app/rooms", json={"game": "2048"}, headers={"X-Forwarded-For": "b"})
        assert forged.status_code == 503
        with pytest.raises(Refused, match="full"):
            server.visitor().join(seats[1].room["id"])
        move(seats[0].visitor.join(**seats[0].ticket))


def test_another_address_gets_a_place_from_one_that_is_busy_in_all_of_them(monkeypatch):
    monkeypatch.setattr("server.clients.STAY_SECONDS", 0)
    clients, holders = Clients(), {place: f"visitor {place}" for place in range(5)}
    with coming_from("a"):
        for visitor in holders.values():
            clients.note_presence(visitor, is_active=True)
        clients.note_arrival("neighbour")
    with coming_from("b"):
        clients.note_arrival("stranger")
    assert clients.place_to_take("neighbour", holders, assured=2) is None
    assert clients.place_to_take("stranger", holders, assured=5) is None
    assert clients.place_to_take("stranger", holders, assured=2) == 0


def test_whoever_has_lost_a_place_does_not_take_one_back():
    clients = Clients()
    for visitor in "abc":
        clients.note_arrival(visitor)
    assert clients.place_to_take("c", {1: "a", 2: "b"}, assured=1) == 1
    assert clients.place_to_take("a", {1: "c", 2: "b"}, assured=1) is None


def test_a_full_quota_has_a_place_for_another_source():
    quota = Quota("runs", each=1, total=2)
    with coming_from("a", has_cookie=False):
        quota.take("1")
        quota.take("2")
        with pytest.raises(Unavailable):
            quota.take("3")
    with coming_from("a"):
        quota.take("pupil")
    with coming_from("b"):
        quota.take("stranger")
    with coming_from("c"), pytest.raises(Unavailable):
        quota.take("one too many")


def test_new_cookies_do_not_escape_a_rate_limit():
    limit = RateLimit("games", rate=1e-9, burst=1)
    with coming_from("a", has_cookie=False):
        for visitor in range(VISITORS_PER_SOURCE):
            limit.check(str(visitor))
        with pytest.raises(TooMany):
            limit.check("another")
    with coming_from("a"):
        limit.check("pupil")


def test_one_machine_s_ipv6_addresses_count_as_one():
    assert (
        counted_address("2001:db8::1") == counted_address("2001:db8::2:7") != counted_address("2001:db8:1::")
    )
    assert counted_address("::ffff:10.0.0.7") == "10.0.0.7"


def test_where_select_has_a_limit_a_page_holds_one_socket_and_the_rest_are_told(tmp_path):
    with Server(tmp_path, prelude=SELECT_ONLY, env=os.environ | {"EVENTLET_HUB": "selects"}) as server:
        seat, refusals = server.visitor().play("2048"), []
        visitors = [server.visitor() for _ in range(45)]
        for visitor in visitors:
            assert visitor.get("/healthz").headers["Connection"] == "close"
            try:
                visitor.connect("/agents")
            except Refused as refused:
                refusals.append(str(refused))
        assert refusals == ["the arcade is full just now"] * 26
        move(seat)


def test_other_programs_cookies_do_not_break_a_page(visitor):
    for number in range(15):
        visitor.cookies[f"other-{number}"] = "x" * 4000
    assert visitor.get("/").ok
    move(visitor.play("2048"))


@pytest.mark.parametrize("fault", [errno.ECONNABORTED, errno.ECONNRESET, errno.EMFILE])
def test_a_failed_accept_or_a_lack_of_descriptors_costs_no_worker(monkeypatch, fault):
    faults, accept = [fault], socket.socket.accept

    def failing(*arguments, **_options):
        if faults:
            raise OSError(faults.pop(), "refused")
        return accept(*arguments)

    with Worker("ai.runtime.session", 5) as worker:
        monkeypatch.setattr(socket.socket, "accept", failing)
        with closing(worker.open()):
            assert not faults
        faults.append(errno.EMFILE)
        monkeypatch.setattr(runtime, "listen", failing)
        with pytest.raises(WorkerError, match="could not reach"):
            worker.open()
        assert worker.alive
