"""The analysis board's rooms, links and advice."""

import json

import pytest

from tests.support.server import Server

BOARD = [[2, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 8]]


def follow(seat, action, label, cell):
    results = seat.do("results", action=action)["results"]
    seat.do("explore", action=action, result=results.index({"label": label, "cells": [cell]}))
    return seat.frame["position"]["board"]


def open_link(visitor, link):
    return visitor.play("2048", analysis=True, replay=link["lines"], line=link["line"], move=link["move"])


def test_a_followed_game_outlasts_the_server_and_travels_in_links_and_files(tmp_path):
    with Server(tmp_path) as server:
        ada = server.visitor()
        seat = ada.play("2048", analysis=True, position=ada.store("2048", board=BOARD))
        first = follow(seat, "left", "4", [1, 1])
        assert first == [[4, 0, 0, 0], [0, 4, 0, 0], [0, 0, 0, 0], [8, 0, 0, 0]]
        second = follow(seat, "up", "2", [3, 3])
        seat.do("seek", index=1)
        other = follow(seat, "up", "4", [2, 2])
        link = seat.do("analysis_link")
        follow(seat, "left", "2", [3, 3])
        server.stop()
        server.start()

        seat = ada.join(**seat.ticket)
        for line, index, board in [(0, 1, first), (0, 2, second), (1, 2, other)]:
            seat.do("seek", line=line, index=index)
            assert seat.frame["position"]["board"] == board
        (entry,) = ada.history()
        assert entry["origin"] == "analysis"
        assert ada.get(f"/replay/{entry['id']}").url.endswith(f"/analysis/2048?lines={entry['id']}")
        assert ada.play("2048", resume=True).room["origin"] == "new"

        bob = server.visitor()
        shared = open_link(bob, link)
        assert (shared.frame["position"]["board"], shared.frame["length"], bob.history()) == (other, 2, [])
        follow(shared, "right", "2", [3, 0])
        assert [game["origin"] for game in bob.history()] == ["analysis"]
        assert open_link(ada, link).frame["length"] == 2

        file = ada.get(f"/app/replays/{entry['id']}").content
        uploaded = bob.play("2048", replay=bob.post("/app/replays", data=file).json()["id"], move=2)
        assert uploaded.frame["position"]["board"] == second


def test_analysing_a_game_under_way_is_a_hint_and_gives_no_seed_away(visitor):
    seat = visitor.play("2048", position=visitor.store("2048", board=BOARD))
    assert list(seat.do("analysis_link")) == ["position"]
    assert "hint" in seat.room["help"]
    for event in ("results", "explore"):
        assert "only an analysis board" in seat.call(event, action="left")["error"]
    seat.press("left")
    wish = {"game": "2048", "analysis": True, "replay": seat.room["record"]}
    assert "not an analysis" in visitor.post("/app/rooms", json=wish).json()["error"]


def test_a_finished_game_goes_to_the_board_with_its_moves(visitor):
    seat = visitor.play("tictactoe", opponent="person")
    for cell in (0, 3, 1, 4, 2):
        seat.do("act", action=cell)
    seat.wait(lambda: seat.room["replay"])
    seat.do("seek", index=3)
    link = seat.do("analysis_link")
    board = visitor.play("tictactoe", analysis=True, replay=link["lines"], move=link["move"])
    assert (board.frame["index"], board.frame["length"], board.room["seats"]) == (3, 5, [0, 1])
    assert "analysis board" in board.call("restart")["error"]


def test_advice_comes_from_any_agent(visitor):
    question = {"position": {"cells": "XX_OO____", "player": "X"}}
    for agent in ("champion", "minimax"):
        advice = visitor.post("/app/games/tictactoe/advice", json={**question, "agent": agent}).json()
        assert advice["action"] == 2
        assert (advice["scale"] and advice["scale"]["chances"][0]) == (
            [2, 1] if agent == "champion" else None
        )
    assert visitor.post("/app/games/tictactoe/advice", json={**question, "level": 1}).status_code == 400


@pytest.mark.parametrize(
    ("position", "status", "text"),
    [
        (json.dumps({"board": BOARD}), 200, "best-move"),
        ('{"board": [[3]]}', 400, "board[0][0]"),
        ("0" * 16, 404, "no stored"),
    ],
)
def test_the_address_takes_a_position_or_says_what_is_wrong(visitor, position, status, text):
    page = visitor.get("/analysis/2048", params={"position": position})
    assert (page.status_code, text in page.text) == (status, True)
