"""No event and no request may cause a 500, a traceback (the `arcade` fixture checks) or a dead worker."""

import json
import re
from contextlib import suppress
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websocket import WebSocketException

from games.registry import MODULES, all_games
from games.replay import write_replay
from tests.support.command import ROOT
from tests.support.damage import JSON_VALUES, damaged_bytes, damaged_document
from tests.support.examples import examples
from tests.support.playing import as_json, match_of, move
from tests.support.server import Refused
from tests.support.variants import random_match

GAMES = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
SERVER_FAULT = "the server failed"


def good_events(game):
    switches = [(name, {"on": on}) for name in ("switch", "pause", "explain") for on in (True, False)]
    keys = [
        ("key", {"key": key, "down": down, "seq": 1}) for key in game.driver.keys for down in (True, False)
    ]
    return [
        *switches * 2,
        *keys,
        *[("act", {"action": action, "seq": 1}) for action in (0, 4, 40, "left")],
        *[(name, {}) for name in ("release", "back", "step", "step", "share", "restart", "decline")],
        *[(name, {"line": line}) for name in ("seek", "main_line", "delete_line") for line in (0, 1)],
        *[("seek", {"index": index}) for index in (0, 1, 3)],
        *[("speed", {"speed": speed}) for speed in (1, 16, "turbo")],
        *[("opponent", {"spec": spec}) for spec in ("random", "person", "friend")],
        ("agent", {"spec": "random"}),
        ("ack", {"n": 1}),
        ("clock", {"at": 1}),
        ("configure", {"preferences": {"soft_drop": 5}}),
        (
            "restart",
            {"settings": game.rules.settings_model().model_dump(), "seed": 1, "seat": 1, "position": ""},
        ),
    ]


def test_every_event_is_fuzzed():
    handled = re.findall(r'on(?:_command)?\("(\w+)"', (ROOT / "server/web/room_events.py").read_text())
    # These two would have every game's champion compile, so they are tried below on one game.
    assert {name for name, _ in good_events(all_games()[0])} | {"hint", "thinking"} == {
        *handled,
        "ack",
        "key",
    }


@GAMES
@pytest.mark.hypothesis
def test_any_sequence_of_events_leaves_a_game_that_replays(arcade, game):
    good = st.sampled_from(
        good_events(game) + [("hint", {}), ("thinking", {})] * 3 * (game.name == "tictactoe")
    )
    damaged = good.flatmap(lambda event: st.tuples(st.just(event[0]), damaged_document(event[1])))
    against = {"opponent": "random"} if game.opponent else {}

    @examples(4)
    @given(st.lists(st.one_of(good, good, damaged, st.tuples(st.text(max_size=5), JSON_VALUES)), min_size=40))
    def check(events):
        visitor = arcade.visitor()
        seat = visitor.play(game.name, agent="random", **against)
        for name, data in events:
            assert SERVER_FAULT not in seat.call(name, data).get("error", "")
        if against:
            seat.do("opponent", spec="random")
        seat.do("seek")
        seat.do("switch", on=True)
        seat.finish()
        seat.do("main_line", line=seat.frame["line"])
        match = match_of(visitor, seat.room["replay"])
        seat.until(lambda frame: frame["position"] == as_json(game.rules.position(match.state)))
        seat.close()

    check()


@pytest.mark.parametrize("name", ["connect", "disconnect", "*", "message"])
def test_the_librarys_own_names_are_not_events(visitor, name):
    seat = visitor.play("2048")
    assert seat.call(name, {"QUERY_STRING": f"room={seat.room['id']}"}, {}) == {
        "error": f"unknown event {name!r}"
    }
    move(seat)


@pytest.mark.hypothesis
def test_packets_that_are_not_events_harm_only_their_sender(arcade):
    bystander = arcade.visitor().play("tictactoe", opponent="person")
    odd = [
        "42",
        "42[]",
        "42[[]]",
        "42{}",
        '42["key",1,2]',
        '42["connect"]',
        '42["disconnect",0]',
        '42["*"]',
        "40",
    ]
    odd += ["41", "43", "44", '451-["key",{"_placeholder":true,"num":0}]', "40/nowhere,", "5", "9", "", b"\0"]
    odd += ["42" + "[" * 4000, '42["' + "x" * 9000 + '"]', '42["seek",{"index":' + "9" * 5000 + "}]"]

    def check(packet):
        seat = arcade.visitor().play("2048")
        with suppress(OSError, WebSocketException):
            seat.raw.send_bytes(packet) if isinstance(packet, bytes) else seat.raw.send(packet)
            seat.raw.send("1")
            while seat.raw.recv():
                pass
        seat.close()

    for packet in odd:
        check(packet)
    examples(25)(given(st.from_regex(r"4[0-7][ -~]{0,12}", fullmatch=True))(check))()
    move(bystander)


@given(
    auth=JSON_VALUES.map(lambda token: {"token": token}),
    room=st.text(max_size=8) | st.none(),
)
@examples(25)
def test_no_made_up_token_gets_a_seat(arcade, auth, room):
    with suppress(Refused):
        visitor = arcade.visitor()
        socket = visitor.connect(auth=auth, room=visitor.open_room("2048")["room"] if room is None else room)
        assert socket.wait(lambda: socket.events["room"])[0]["role"] == "spectator"
        socket.close()


def assert_answered(reply):
    assert reply.status_code < 500, reply.text
    if reply.status_code >= 400 and "json" in reply.headers["Content-Type"]:
        assert reply.status_code != 422, reply.text
        assert reply.json()["error"]


@GAMES
@pytest.mark.hypothesis
def test_damaged_requests_are_refused_or_served(arcade, game):
    match = random_match(game.rules, seed=2, moves=4)
    position = as_json(game.rules.position(match.seek(3).state))
    action = as_json(game.rules.action_to_json(match.actions[3]))
    room = {
        "game": game.name,
        "settings": game.rules.settings_model().model_dump(),
        "seed": 1,
        "agent": "random",
    }
    bodies = {
        f"/api/v1/games/{game.name}/actions": {"position": position},
        f"/api/v1/games/{game.name}/step": {"position": position, "action": action, "seed": 1},
        f"/api/v1/games/{game.name}/move": {"position": position, "agent": "random", "seed": 1},
        "/app/positions": {"game": game.name, "position": position},
        "/app/rooms": room
        | dict.fromkeys(["opponent", "seat", "position", "replay", "line", "move"])
        | {"resume": True},
    }

    @examples(20)
    @given(st.data())
    def check(data):
        for path, body in bodies.items():
            damaged = damaged_document(body).map(json.dumps) | damaged_bytes(json.dumps(body).encode())
            assert_answered(arcade.visitor().post(path, data=data.draw(damaged)))

    check()


@pytest.mark.hypothesis
def test_damaged_files_are_refused_or_stored(arcade):
    replay = write_replay(random_match(all_games()[0].rules, seed=1, moves=5))

    @examples(6)
    @given(damaged_document(json.loads(replay)).map(json.dumps) | damaged_bytes(replay))
    def replays(data):
        assert_answered(arcade.visitor().post("/app/replays", data=data))

    @given(
        damaged_bytes(b"%%%%%%\n%P..G%\n%%%%%%\n"),
        st.dictionaries(st.sampled_from(["rules", "data", "rng"]), st.text()),
    )
    def mazes(data, query):
        assert_answered(arcade.visitor().post("/app/games/pacman/files", data=data, params=query))

    replays()
    mazes()


@examples(200)
@given(
    method=st.sampled_from(["GET", "GET", "POST", "PUT", "DELETE", "HEAD"]),
    path=st.sampled_from(
        [
            "/{}",
            "/play/{}",
            "/watch/{}",
            "/replay/{}",
            "/replay/best-{}",
            "/static/{}",
            "/app/replays/{}",
            "/app/invitations/{}",
            "/app/history/{}",
            "/app/history?game={}",
            "/app/history?before={}",
            "/app/scores?game={}",
            "/app/nickname?{}",
            "/app/lobby?{}",
            "/app/qr.svg?{}",
            "/app/games/{}/files",
            "/api/minimax?{}",
        ]
    ),
    text=st.binary(max_size=6)
    | st.sampled_from(["../app.py", "nan", "1e999", "\0", "x" * 300, *list(MODULES)[1:2]]),
    body=JSON_VALUES,
)
def test_any_address_gets_an_answer(arcade, method, path, text, body):
    reply = arcade.visitor().request(method, path.format(quote(text, safe="")), data=json.dumps(body))
    assert reply.status_code < 500
