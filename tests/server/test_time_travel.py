from games.registry import rules
from server.rooms.coach import REVIEWED_MOVES, sample_of
from tests.support.playing import as_json, match_of, move, play_out
from tests.support.variants import movers_of


def test_seeking_keeps_the_future_until_a_move_is_made(visitor):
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


def test_a_paused_search_shows_its_tree(visitor):
    seat = visitor.play("tictactoe", agent="alphabeta", opponent="person", ai=True)
    assert "tree" not in seat.until(lambda frame: frame["insight"])["insight"]
    seat.do("switch", on=False)
    seat.do("seek", index=0)
    seat.do("switch", on=True)
    assert seat.until(lambda frame: frame["insight"])["insight"]["tree"]["children"]


def test_playing_on_from_a_finished_game_leaves_that_game_as_it_was(visitor):
    seat = visitor.play("2048", agent="random")
    first = seat.finish()
    original = visitor.get(f"/app/replays/{first}").content
    seat.do("seek", index=10)
    seat.do("pause", on=False)
    second = seat.wait(lambda: seat.room["replay"] not in (first, None) and seat.room["replay"])
    assert visitor.get(f"/app/replays/{first}").content == original
    assert match_of(visitor, second).actions[:10] == match_of(visitor, first).actions[:10]
    assert [game["kind"] for game in visitor.get("/app/history").json()["games"]] == ["assisted", "ai"]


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
    frame = seat.until(lambda frame: frame["insight"])
    assert (frame["insight_action"], frame["insight_index"], frame["index"]) == (2, 0, 0)
    assert frame["insight"]["why"]
    assert seat.room["kind"] == "assisted"
    seat.do("act", action=8)
    assert seat.frame["insight"] is None


def test_a_review_finds_the_move_that_lost(visitor):
    seat = visitor.play("tictactoe", opponent="alphabeta")
    seat.do("speed", speed="turbo")
    match = match_of(visitor, play_out(seat))
    assert seat.frame["winner"] == "O"
    seat.do("review")
    review = seat.wait(
        lambda: next((each for each in seat.events["review"] if each.get("progress") == 1), None)
    )
    assert [index for index, _ in review["standing"]] == list(range(0, len(match.actions), 2))
    worst = review["mistakes"][0]
    assert worst["cost"] > 0
    assert worst["played"] == match.actions[worst["index"]] != worst["better"]
    assert rules("tictactoe").parse(worst["position"]) == match.seek(worst["index"]).state


def test_a_long_game_is_reviewed_from_a_sample_that_ends_with_its_last_moves():
    sample = sample_of(range(50_000))
    assert len(set(sample)) == REVIEWED_MOVES
    assert (sample[0], list(sample[-200:])) == (0, list(range(49_800, 50_000)))
    assert sample_of([3, 5]) == [3, 5]
