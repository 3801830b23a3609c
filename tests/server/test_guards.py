import pytest
import websocket

from games.errors import InputError
from server.web.guards import checked_origin

SERVICE = {"board_state": "X___O_O__", "difficulty_level": "hard"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:8000", 200),
        ("school.example", 200),
        ("rebound.example", 403),
        ("127.0.0.1.rebound.example", 403),
        ("[", 403),
    ],
)
def test_on_loopback_it_answers_only_to_its_own_names(visitor, host, status):
    assert visitor.get("/healthz", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
@pytest.mark.parametrize("path", ["/app/rooms", "/api/minimax", "/socket.io/?EIO=4&transport=polling"])
def test_other_origins_are_refused(visitor, origin, path):
    reply = visitor.post(path, json={"game": "2048"}, headers={"Origin": origin})
    assert reply.status_code == 403
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_only_our_own_pages_may_open_a_websocket(arcade):
    address = arcade.url.replace("http", "ws") + "/socket.io/?EIO=4&transport=websocket"
    websocket.create_connection(address, origin=arcade.url, http_no_proxy=["*"]).shutdown()
    for origin in ("https://other.example", "https://school.example"):
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            websocket.create_connection(address, origin=origin, http_no_proxy=["*"])


def test_an_allowed_origin_may_call_the_api_and_nothing_else(visitor):
    headers = {"Origin": "https://school.example"}
    preflight = visitor.options("/api/minimax", headers=headers)
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Headers"]) == (200, "Content-Type")
    for body, status in [(SERVICE, 200), ({}, 400)]:
        reply = visitor.post("/api/minimax", json=body, headers=headers)
        assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (
            status,
            headers["Origin"],
        )
    assert visitor.post("/app/rooms", json={"game": "2048"}, headers=headers).status_code == 403


@pytest.mark.parametrize("url", ["*", "example.org", "ftp://example.org", "http://a/page", "http://a:port"])
def test_allow_origin_takes_only_an_origin(url):
    with pytest.raises(InputError, match="takes an origin"):
        checked_origin(url)


def test_a_visitor_who_opens_games_too_fast_slows_nobody_else(visitor, arcade):
    statuses = (visitor.post("/app/rooms", json={"game": "chess"}).status_code for _ in range(5000))
    assert 429 in statuses
    arcade.visitor().open_room("2048")


def test_long_polling_works_where_a_websocket_cannot(visitor):
    ticket = visitor.open_room("tictactoe", opponent="person")
    path = f"/socket.io/?EIO=4&transport=polling&room={ticket['room']}"
    path += "&sid=" + visitor.get(path).text.split('"')[3]
    burst = [f'40{{"token":"{ticket["token"]}"}}', *['42["here"]'] * 40, '42["act",{"action":4}]']
    visitor.post(path, data="\x1e".join(burst))
    received = ""
    while "____X____" not in received:
        received += visitor.get(path).text
    assert received.index('40{"sid"') < received.index('42["room"') < received.index('42["frame"')
