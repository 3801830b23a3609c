"""The server's shortcuts past the socket libraries, which must change nothing but the cost."""

import json
import time
from random import Random

import pytest
from websocket import ABNF

from games.match import advance, opening
from games.registry import all_games
from server import quick_json, runtime
from tests.support.playing import move
from tests.support.server import Server


def act(cell, **fields):
    return f"42{json.dumps(['act', {'action': cell, **fields}], ensure_ascii=False)}"


def framed(text, opcode=ABNF.OPCODE_TEXT, fin=1):
    return ABNF.create_frame(text, opcode, fin).format()


@pytest.mark.parametrize("bite", [1, 7, 40, 1000])
def test_events_keep_their_order_however_they_are_framed_and_cut(visitor, bite):
    seat = visitor.play("tictactoe", opponent="person")
    stream = b"".join(
        [
            framed(act(0)),
            framed(act(1) + " " * 200),
            framed(act(2)),
            framed("", ABNF.OPCODE_PING),
            framed(act(4)[:5], fin=0),
            framed(act(4)[5:], ABNF.OPCODE_CONT),
            framed(act(8, é=1)),
            framed(act(3)),
            framed(act(5)),
        ]
    )
    for start in range(0, len(stream), bite):
        seat.raw.sock.sendall(stream[start : start + bite])
        time.sleep(0.001)
    seat.until(lambda frame: frame["index"] == 6)
    assert [frame["action"] for frame in seat.frames[1:]] == [0, 1, 2, 4, 3, 5]
    assert "act.é: unknown name" in seat.events["refused"][0]["error"]


def test_a_server_that_works_in_beats_still_does_everything(tmp_path):
    with Server(tmp_path, prelude="import server.runtime; server.runtime.CROWD = 0") as server:
        visitor = server.visitor()
        by_hand, ticking = visitor.play("2048", agent="random"), visitor.play("snake")
        move(by_hand, 5)
        ticking.press("up")
        ticking.until(lambda frame: frame["status"] == "over")
        assert visitor.get(f"/app/replays/{by_hand.finish()}").ok
        assert "Traceback" not in server.log


def test_a_crowd_gets_every_move_in_order(arcade, visitor):
    seat = visitor.play("tictactoe", opponent="person")
    crowd = [arcade.visitor().join(seat.ticket["room"]) for _ in range(runtime.CROWD + 1)]
    cells = [0, 1, 2, 4, 3, 5]
    seat.raw.sock.sendall(b"".join(framed(act(cell)) for cell in cells))
    for client in (seat, *crowd):
        client.until(lambda frame: frame["index"] == len(cells))
        assert [frame["action"] for frame in client.frames[1:]] == cells


@pytest.mark.parametrize(
    "game", [game for game in all_games() if game.driver.keys], ids=lambda game: game.name
)
def test_a_key_that_is_not_timed_changes_nothing_on_show_by_coming_up(game):
    rng, driver = Random(1), game.driver(game.rules)
    state = opening(game.rules, 1, **game.page_settings)
    for _ in range(200):
        key = rng.choice(driver.keys)
        if (action := driver.key(state, key, True)) is not None:
            state = advance(game.rules, state, action, 1)
        before = driver.view(state), driver.due_in(state)
        if driver.key(state, key, False) is None and key not in driver.timed_keys:
            assert (driver.view(state), driver.due_in(state)) == before


def test_a_timed_key_stops_acting_when_it_comes_up(visitor):
    seat = visitor.play("tetris")
    seat.do("configure", preferences={"soft_drop": 2})
    seat.do("key", key="down", down=True)
    held = seat.until(lambda frame: frame["status"] == "running")
    assert held["pace"] <= 500
    seat.do("key", key="down", down=False)
    seat.until(lambda frame: frame["pace"] > 500)


@pytest.mark.parametrize("value", [2**70, "\ud800", "李", 0.1, {"a": [None, True]}], ids=ascii)
def test_quick_json_takes_all_that_json_does(value):
    assert json.loads(quick_json.encode(value).encode()) == value == quick_json.decode(json.dumps(value))


def test_a_number_that_is_not_one_is_refused_by_name(visitor):
    assert "speed.speed" in visitor.play("2048").call("speed", speed=float("nan"))["error"]
