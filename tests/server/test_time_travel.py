import pytest

from ai.review.report import sample_of
from games.registry import rules
from tests.support.playing import as_json, match_of, move, play_out
from tests.support.server import Server
from tests.support.variants import movers_of


def test_a_move_from_an_earlier_point_starts_a_variation(visitor):
    seat = visitor.play("2048")
    positions = [seat.frame["position"]]
    for _ in range(5):
        move(seat)
        positions.append(seat.frame["position"])
    seat.do("seek", index=2)
    assert (seat.frame["position"], seat.frame["length"], seat.frame["status"]) == (positions[2], 5, "paused")
    assert "effects" not in seat.frame
    seat.do("step")
    assert (seat.frame["position"], seat.room["kind"]) == (positions[3], "human")
    move(seat)
    assert (seat.frame["position"], seat.frame["length"]) == (positions[4], 4)
    assert (seat.frame["status"], seat.room["kind"]) == ("running", "assisted")
    assert [(line["parent"], line["fork"], line["length"]) for line in seat.room["lines"]] == [
        (None, 0, 5),
        (0, 3, 4),
    ]
    seat.do("seek", line=0)
    assert seat.frame["position"] == positions[5]


def test_looking_back_does_not_lift_a_falling_piece(visitor):
    seat = visitor.play("tetris")
    for key in ("drop", "left", "left"):
        seat.press(key)
    seat.do("pause", on=True)
    falling = seat.frame["view"]
    seat.do("seek", index=0)
    seat.do("seek", index=seat.frame["length"])
    assert seat.frame["view"] == falling


def test_each_step_is_one_move_by_the_seats_agent(visitor):
    seat = visitor.play("2048", agent="random")
    for _ in range(3):
        seat.emit("step", {})
    seat.until(lambda frame: frame["index"] == 3)
    move(seat)
    assert movers_of(match_of(visitor, seat.finish()))[:4] == ["random"] * 3 + ["person"]


def test_a_replay_opens_at_a_move_and_plays_back(visitor, arcade):
    replay = visitor.play("tetris", agent="random").finish()
    match = match_of(visitor, replay)
    other = arcade.visitor()
    assert other.get(f"/replay/{replay}").status_code == 200
    seat = other.play("tetris", replay=replay, move=4)
    assert seat.frame["position"] == as_json(match.rules.position(match.seek(4).state))
    assert seat.frame["status"] == "paused"
    seat.do("speed", speed=16)
    seat.do("pause", on=False)
    end = seat.until(lambda frame: frame["status"] == "over")
    assert end["position"] == as_json(match.rules.position(match.state))
    assert other.get("/app/history").json()["games"] == []


def test_a_link_reopens_the_position(visitor, arcade):
    seat = visitor.play("2048")
    move(seat, 4)
    seat.do("seek", index=3)
    position = seat.do("share")["position"]
    assert arcade.visitor().play("2048", position=position).frame["position"] == seat.frame["position"]
    assert visitor.post("/app/rooms", json={"game": "snake", "position": position}).status_code == 404


def test_a_hint_is_the_champions_move_and_makes_the_game_assisted(visitor):
    position = {"cells": "XX_OO____", "player": "X"}
    stored = visitor.post("/app/positions", json={"game": "tictactoe", "position": position}).json()["id"]
    seat = visitor.play("tictactoe", position=stored, opponent="person")
    seat.do("hint")
    hint = seat.until(lambda frame: frame["thought"])["thought"]
    assert (hint["action"], hint["index"], hint["hint"], hint["agent"]) == (2, 0, True, "champion")
    assert hint["insight"]["why"]
    assert seat.room["kind"] == "assisted"
    seat.do("act", action=8)
    assert seat.frame["thought"] is None


def test_a_review_finds_the_move_that_lost(visitor):
    seat = visitor.play("tictactoe", opponent="alphabeta")
    seat.do("speed", speed="turbo")
    match = match_of(visitor, play_out(seat))
    assert seat.frame["winner"] == "O"
    address = f"/app/reviews/{seat.room['record']}/0"
    assert visitor.get(address).json()["report"] is None
    review = seat.review()
    assert [index for index, _, _ in review["chances"]] == list(range(len(match.actions)))
    own, opponent = review["sides"]
    assert (own["counts"], opponent["counts"], opponent["accuracy"]) == ({"blunder": 1}, {}, 100)
    assert own["accuracy"] < 50
    (fault,) = review["faults"]
    advice = fault["judgement"]["advice"]
    assert advice["played"] == match.actions[fault["index"]] not in advice["good"]
    assert rules("tictactoe").parse(fault["position"]) == match.seek(fault["index"]).state
    assert visitor.get(address).json()["report"] == review
    assert visitor.get("/app/progress").json()["results"][0]["accuracy"] == own["accuracy"]

    for index, agent in enumerate(("champion", "alphabeta")):
        seat.do("seek", index=index)
        assert seat.do("thinking") == {"missing": None}
        thought = seat.until(lambda frame: frame["thought"])["thought"]
        assert (thought["index"], thought["agent"]) == (index, agent)


def test_a_game_under_way_is_not_reviewed(visitor):
    seat = visitor.play("tictactoe", opponent="person")
    seat.do("act", action=4)
    assert "once it is over" in visitor.post(f"/app/reviews/{seat.room['record']}/0").json()["error"]


def test_a_long_game_is_reviewed_from_a_sample_that_ends_with_its_last_moves():
    sample = sample_of([range(10_000), range(20_000, 60_000)], 600)
    assert (len(sample), sum(sample.values())) == (600, pytest.approx(50_000))
    assert (min(sample), list(sample)[-200:]) == (0, list(range(59_800, 60_000)))
    assert not any(10_000 <= index < 20_000 for index in sample)
    assert sample_of([range(3, 4), range(5, 6)], 600) == {3: 1, 5: 1}


def test_a_paused_search_shows_its_tree(visitor):
    seat = visitor.play("tictactoe", agent="alphabeta", opponent="person", ai=True)
    assert seat.until(lambda frame: frame["thought"])["thought"]["tree"] is None
    seat.do("seek", index=0)
    assert seat.until(lambda frame: frame["thought"])["thought"]["tree"]["children"]


@pytest.mark.parametrize("game", ["pacman", "snake", "tetris", "2048"])
def test_play_after_looking_back_plays_the_recording(visitor, game):
    seat = visitor.play(game, agent="random", seed=1)
    seat.do("speed", speed=16)
    for _ in range(4):
        seat.do("step")
    end = seat.until(lambda frame: frame["index"] == 4)
    seat.do("seek", index=0)
    assert seat.frame["recorded_by"] == "random"
    seat.do("pause", on=False)
    assert seat.frame["status"] == "playback"
    after = seat.until(lambda frame: frame["status"] == "paused")
    assert (after["position"], after["length"], len(seat.room["lines"])) == (end["position"], 4, 1)


def test_play_on_a_finished_game_of_the_ai_records_nothing(visitor):
    seat = visitor.play("2048", agent="random")
    replay = seat.finish()
    original = visitor.get(f"/app/replays/{replay}").content
    seat.do("seek", index=10)
    seat.do("pause", on=False)
    seat.until(lambda frame: frame["status"] == "over")
    assert visitor.get(f"/app/replays/{replay}").content == original
    assert [game["id"] for game in visitor.history()] == [replay]


def test_lines_outlast_the_server_and_travel_in_the_file(tmp_path):
    def shape(seat):
        return [(line["parent"], line["fork"], line["length"]) for line in seat.room["lines"]]

    with Server(tmp_path) as server:
        visitor = server.visitor()
        seat = visitor.play("tictactoe", opponent="person")
        replay = play_out(seat)
        for index, cell in (2, 8), (4, 7):
            seat.do("seek", line=0, index=index)
            seat.do("act", action=cell)
        seat.do("main_line", line=1)
        assert shape(seat) == [(1, 2, 7), (None, 0, 3), (0, 4, 5)]
        server.stop()
        server.start()
        seat = visitor.join(**seat.ticket)
        assert (shape(seat), seat.frame["line"]) == ([(1, 2, 7), (None, 0, 3), (0, 4, 5)], 2)
        upload = visitor.post("/app/replays", data=visitor.get(f"/app/replays/{replay}").content).json()["id"]
        assert shape(server.visitor().play("tictactoe", replay=upload)) == [
            (None, 0, 3),
            (0, 2, 7),
            (1, 4, 5),
        ]
        seat.do("delete_line", line=2)
        assert (shape(seat), visitor.history()[0]["lines"]) == ([(1, 2, 7), (None, 0, 3)], 2)


def test_a_variation_on_anothers_game_is_a_copy_and_leaves_theirs_alone(visitor, arcade):
    replay = visitor.play("2048", agent="random").finish()
    original, other = visitor.get(f"/app/replays/{replay}").content, arcade.visitor()
    seat = other.play("2048", replay=replay, move=10)
    play_out(seat)
    assert visitor.get(f"/app/replays/{replay}").content == original
    (copy,) = other.history()
    assert copy["id"] == seat.room["record"] != replay
    assert copy["players"] == [{"you": True, "people": [], "agents": ["random"], "kind": "assisted"}]


def test_two_tabs_on_one_game_never_write_over_each_other(visitor):
    first = visitor.play("tictactoe", opponent="person")
    replay = play_out(first)
    second = visitor.play("tictactoe", replay=replay, move=1)
    second.do("act", action=8)
    first.do("seek", index=1)
    first.do("act", action=7)
    assert match_of(visitor, replay).seek(line_id=1).actions == [0, 7]
    assert match_of(visitor, second.room["record"]).actions == [0, 8]


def test_one_step_back_against_an_agent_lands_on_the_persons_turn(visitor):
    seat = visitor.play("tictactoe", opponent="random")
    seat.do("speed", speed=16)
    move(seat)
    seat.until(lambda frame: frame["index"] == 2)
    seat.do("back")
    assert seat.frame["index"] == 0
    seat.do("act", action=4)
    assert seat.until(lambda frame: frame["index"] == 2)["line"] == 1
