import json

import pytest

from games.registry import rules
from games.replay import read_replay, write_replay
from tests.support.playing import match_of, move, play_out
from tests.support.variants import random_match

MAZE = "%%%%%%\n%P..G%\n%%%%%%\n"


def lists_with(visitor, replay, game="snake"):
    tables = visitor.get("/app/scores", params={"game": game}).json()["tables"]
    return [
        kind
        for table in tables
        for kind in ("human", "assisted", "ai")
        for row in table[kind]
        if row["id"] == replay
    ]


def snake(visitor, **wish):
    return visitor.play("snake", settings={"width": 5, "height": 4}, agent="random", **wish)


def crash(seat):
    seat.press("up")
    return seat.wait(lambda: seat.room["replay"])


def test_each_game_is_in_one_of_three_lists(visitor):
    assert lists_with(visitor, crash(snake(visitor))) == ["human"]
    assert lists_with(visitor, crash(snake(visitor, seed=1))) == ["assisted"]
    assert lists_with(visitor, snake(visitor).finish()) == ["ai"]


def test_reading_an_agents_thinking_counts_as_help(visitor):
    seat = snake(visitor)
    seat.do("speed", speed=0.25)
    seat.emit("switch", {"on": True})
    seat.do("pause", on=True)
    seat.until(lambda frame: frame["thought"])
    seat.do("switch", on=False)
    assert lists_with(visitor, crash(seat)) == ["assisted"]


def test_a_score_that_someone_supplied_is_never_listed(visitor):
    position = {"board": [[2, 4, 8, 16], [4, 8, 16, 32], [8, 16, 32, 64], [0, 128, 256, 512]], "score": 10**9}
    stored = visitor.post("/app/positions", json={"game": "2048", "position": position}).json()["id"]
    replay = play_out(visitor.play("2048", position=stored))
    upload = visitor.post("/app/replays", data=visitor.get(f"/app/replays/{replay}").content).json()["id"]
    continued = play_out(visitor.play("2048", replay=upload))
    assert [lists_with(visitor, each, "2048") for each in (replay, upload, continued)] == [[], [], []]
    assert [game["id"] for game in visitor.history()] == [continued, replay]


def test_scores_are_in_order_and_apart_for_each_setting(visitor):
    seat = visitor.play("pacman", settings={"rules": "classroom", "ghost_count": 1}, agent="random")
    scores = []
    for _ in range(3):
        seat.finish()
        scores.append(seat.frame["score"])
        seat.do("switch", on=False)
        seat.do("restart")
    tables = visitor.get("/app/scores?game=pacman").json()["tables"]
    (table,) = [table for table in tables if table["settings"]["ghost_count"] == 1]
    assert [(row["score"], *row["agents"]) for row in table["ai"]] == [
        (s, "random") for s in sorted(scores)[::-1]
    ]
    assert seat.room["best"] == {"ai": max(scores)}


@pytest.mark.parametrize("name", ["x" * 25, "\u200b\u200d", "\u3164", "a\0b", "\u202eevil", "\ud800", 5])
def test_a_bad_nickname_is_refused(visitor, name):
    reply = visitor.put("/app/nickname", json={"nickname": name})
    assert (reply.status_code, "request" in reply.json()["error"]) == (400, True)


def test_history_is_a_visitors_own_and_comes_in_pages(visitor, arcade):
    position = {"cells": "XOXXOO_XO", "player": "X"}
    stored = visitor.post("/app/positions", json={"game": "tictactoe", "position": position}).json()["id"]
    seat, played = visitor.play("tictactoe", position=stored, opponent="person"), []
    for _ in range(52):
        played.append(play_out(seat))
        seat.do("restart", same_start=True)
    first = visitor.get("/app/history?game=tictactoe&before=").json()
    second = visitor.get("/app/history", params={"before": first["next"]}).json()
    assert [game["id"] for game in first["games"] + second["games"]] == played[::-1]
    assert second["next"] is None
    assert visitor.get("/app/history?game=snake").json()["games"] == []
    assert arcade.visitor().get("/app/history").json()["games"] == []


def test_a_download_is_the_file_that_the_arena_would_write(visitor):
    seat = visitor.play("2048", agent="random")
    move(seat, 3)
    download = visitor.get(f"/app/replays/{seat.finish()}")
    assert download.content == write_replay(read_replay(download.content))
    assert download.headers["Content-Disposition"].startswith("attachment")


def test_an_uploaded_replay_comes_back_the_same_even_if_cut_off(visitor):
    match = random_match(rules("tetris"), seed=1, moves=6)
    saved_on_windows = (
        json.dumps(json.loads(write_replay(match)), indent=2).replace("\n", "\r\n").encode("utf-16")
    )
    upload = visitor.post("/app/replays", data=saved_on_windows).json()["id"]
    assert write_replay(match_of(visitor, upload)) == write_replay(match)
    assert visitor.post("/app/rooms", json={"game": "snake", "replay": upload}).status_code == 400


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "newer version"),
        ({"seed": 2}, "damaged"),
        ({"format": "other"}, "not a Pentacade replay"),
    ],
)
def test_a_bad_replay_gets_a_message_that_says_so(visitor, change, cause):
    replay = json.loads(write_replay(random_match(rules("2048"), seed=1))) | change
    reply = visitor.post("/app/replays", json=replay)
    assert (reply.status_code, cause in reply.json()["error"]) == (400, True)


def test_uploads_in_a_row_on_one_connection_are_each_checked(visitor):
    replay = write_replay(random_match(rules("2048"), seed=1))
    for _ in range(2):
        assert "not valid JSON" in visitor.post("/app/replays", data=b"{").json()["error"]
        assert "id" in visitor.post("/app/replays", data=replay).json()


def test_an_uploaded_maze_is_played_and_kept_on_restart(visitor):
    upload = visitor.post(
        "/app/games/pacman/files?rules=classroom", data=MAZE.replace("\n", "\r\n").encode("utf-8-sig")
    )
    seat = visitor.play("pacman", position=upload.json()["id"])
    seat.do("restart")
    assert seat.frame["position"]["maze"] == MAZE.split()
    assert "line 2" in visitor.post("/app/games/pacman/files", data=MAZE.replace("G", "?")).json()["error"]
    assert visitor.post("/app/games/snake/files", data=MAZE).status_code == 400


@pytest.mark.parametrize("name", ["<b>Zoë</b>", "=1+1", "'); DROP TABLE games;--", "李 雷"])
def test_a_nickname_stays_text_follows_its_owner_and_can_be_cleared(visitor, name):
    def shown():
        tables = visitor.get("/app/scores?game=snake").json()["tables"]
        return [row["nickname"] for table in tables for row in table["human"] if row["id"] == replay]

    visitor.put("/app/nickname", json={"nickname": "Earlier"})
    replay = crash(visitor.play("snake", settings={"width": 6, "height": 4}))
    assert visitor.put("/app/nickname", json={"nickname": f" {name} "}).json() == {"nickname": name}
    assert (visitor.get("/app/nickname").json(), shown()) == ({"nickname": name}, [name])
    assert visitor.put("/app/nickname", json={"nickname": " "}).json() == {"nickname": None}
    assert shown() == [None]


def test_an_abandoned_game_is_in_history_to_continue_or_delete(visitor, arcade):
    seat = visitor.play("2048")
    move(seat, 3)
    left, record = seat.frame["position"], seat.room["record"]
    seat.do("restart")
    (row,) = visitor.history()
    assert (row["id"], row["moves"], row["outcome"], row["replay"]) == (record, 3, None, False)
    stranger = arcade.visitor()
    for reply in (
        stranger.get(f"/replay/{record}"),
        stranger.post("/app/rooms", json={"game": "2048", "replay": record}),
        stranger.delete(f"/app/history/{record}"),
        visitor.get(f"/app/replays/{record}"),  # It would give away the seed.
    ):
        assert reply.status_code == 404
    again = visitor.play("2048", replay=record)
    assert (again.frame["position"], again.room["kind"], again.room["seed"]) == (left, "human", None)
    assert visitor.open_room("2048", replay=record) == again.ticket
    assert visitor.delete(f"/app/history/{record}").ok
    assert "closed" in again.call("act", action="left")["error"]
    assert (visitor.history(), len(again.events["closed"])) == ([], 1)


def test_a_link_does_not_hide_the_visitors_own_game(visitor):
    own = visitor.play("2048")
    move(own, 2)
    linked = visitor.play("2048", position=own.do("share")["position"])
    move(linked, 2)
    for seat in (own, linked):
        spectator = visitor.join(seat.room["id"])
        seat.close()
        spectator.wait(lambda spectator=spectator: not spectator.room["attended"])
    assert visitor.open_room("2048", resume=True) == own.ticket


@pytest.mark.parametrize("game", ["tictactoe", "ultimate"])
def test_a_link_seats_its_receiver_as_the_side_to_move(visitor, arcade, game):
    sender = visitor.play(game, opponent="person")
    move(sender)
    seat = arcade.visitor().play(game, position=sender.do("share")["position"])
    assert (seat.room["seats"], seat.frame["mover"]) == ([1], 1)


def test_play_again_after_a_link_is_a_fresh_ranked_game(visitor):
    over = visitor.store("tictactoe", cells="XXXOO____", player="O")
    seat = visitor.play("tictactoe", position=over, seat=0)
    assert (seat.frame["status"], seat.room["origin"]) == ("over", "position")
    seat.do("restart")
    assert (seat.frame["position"]["cells"], seat.room["origin"], seat.room["kind"]) == (
        "_" * 9,
        "new",
        "human",
    )


def test_a_loss_as_o_is_still_that_after_a_download_and_an_upload(visitor):
    seat = visitor.play("tictactoe", opponent="champion", seat=1, seed=1)
    seat.do("speed", speed=16)
    file = visitor.get(f"/app/replays/{play_out(seat)}").content
    assert seat.frame["winner"] == "X"
    seat = visitor.play("tictactoe", replay=visitor.post("/app/replays", data=file).json()["id"])
    assert (seat.room["seats"], seat.room["opponent"]) == ([1], "champion")
    assert [each["agents"] for each in seat.room["players"]] == [["champion"], []]
    assert seat.review()["faults"]


def test_a_game_played_by_the_ai_is_never_the_persons(visitor):
    seat = visitor.play("tictactoe", agent="alphabeta", opponent="random", seed=1)
    seat.finish()
    seat.do("switch", on=False)
    assert seat.room["players"][0] == {"you": False, "people": [], "agents": ["alphabeta"], "kind": "ai"}
    assert seat.room["tally"] == {"wins": [1, 0], "draws": 0}
    seat.do("restart")
    assert (seat.room["players"][0]["you"], seat.room["tally"]["wins"]) == (True, [0, 0])


def test_a_crash_after_a_link_into_an_agents_game_is_not_human(visitor):
    sender = snake(visitor, seed=1)
    sender.do("step")
    sender.until(lambda frame: frame["index"] == 1)
    crash(visitor.play("snake", position=sender.do("share")["position"]))
    assert visitor.history()[0]["players"][0]["kind"] == "assisted"
