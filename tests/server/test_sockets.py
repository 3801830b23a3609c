"""Events and frames over real websockets."""

import json
import time

import pytest
from websocket import ABNF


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


def test_a_crowd_gets_every_move_in_order(arcade, visitor):
    seat = visitor.play("tictactoe", opponent="person")
    crowd = [arcade.visitor().join(seat.ticket["room"]) for _ in range(20)]
    cells = [0, 1, 2, 4, 3, 5]
    seat.raw.sock.sendall(b"".join(framed(act(cell)) for cell in cells))
    for client in (seat, *crowd):
        client.until(lambda frame: frame["index"] == len(cells))
        assert [frame["action"] for frame in client.frames[1:]] == cells


def test_a_held_key_stops_acting_when_it_comes_up(visitor):
    seat = visitor.play("tetris")
    seat.do("configure", preferences={"soft_drop": 2})
    seat.do("key", key="down", down=True)
    held = seat.until(lambda frame: frame["status"] == "running")
    assert held["pace"] <= 500
    seat.do("key", key="down", down=False)
    seat.until(lambda frame: frame["pace"] > 500)


def test_a_number_that_is_not_one_is_refused_by_name(visitor):
    assert "speed.speed" in visitor.play("2048").call("speed", speed=float("nan"))["error"]


def test_a_late_page_is_waited_for_and_keeps_the_moves_that_it_showed(visitor):
    seat = visitor.play("snake")
    seat.do("key", key="up", down=True, seq=1, at=5000)
    waiting = seat.until(lambda frame: frame["late"])
    assert (waiting["index"], waiting["at"]) == (0, 5000)
    seat.do("key", key="left", down=True, seq=2, at=5130)
    seat.do("clock", at=5250)
    assert (seat.frame["index"], seat.frame["action"], seat.frame["input"]) == (2, "left", 2)
    seat.do("clock", at=10**6)
    assert (seat.frame["index"], seat.frame["status"], seat.frame["late"]) == (2, "countdown", False)
