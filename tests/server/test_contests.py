"""Daily games and challenges, and puzzles that return: whatever depends on the day."""

import os
import re

import pytest

from tests.support.server import Refused, Server, wait_for

POLL_SECONDS = 0.25
"""These routes allow five requests a second."""

# The server's clock starts at noon, and is as many days ahead as the file says.
_CALENDAR = """
import time
real, shift = time.time, 43200 - time.time() % 86400
time.time = lambda: real() + shift + 86400 * len(Path({path!r}).read_text())
"""


@pytest.fixture(scope="module")
def calendar(tmp_path_factory):
    path = tmp_path_factory.mktemp("calendar") / "days"
    path.write_text("")
    return path


@pytest.fixture(scope="module")
def arcade(calendar):
    with Server(calendar.parent, prelude=_CALENDAR.format(path=str(calendar)), env=os.environ) as server:
        yield server
        assert "Traceback" not in server.log


def next_day(calendar):
    with calendar.open("a") as file:
        file.write("+")


def subject_of(visitor, path):
    found = re.search(r'data-subject="([^"]*)"', visitor.get(path).text)
    return found and found[1]


def enter(visitor, contest, game):
    reply = visitor.post(f"/app/contests/{contest}/try", json={}).json()
    return visitor.play(game, **reply) if "replay" in reply else visitor.join(**reply)


def crash(seat):
    seat.press("up")
    seat.until(lambda frame: frame["outcome"])
    return seat.wait(lambda: seat.room["replay"])


def test_a_daily_game_is_one_try_by_hand_on_a_seed_that_is_secret_until_the_day_is_over(arcade, calendar):
    ada, bob, eve = arcade.visitor(), arcade.visitor(), arcade.visitor()
    today = subject_of(ada, "/daily/snake")
    assert today == subject_of(bob, "/daily/snake")
    assert ada.get("/daily/tictactoe").status_code == 404
    seat, other = enter(ada, today, "snake"), enter(bob, today, "snake")
    assert seat.frame["position"] == other.frame["position"]
    for event, fields in [
        ("hint", {}),
        ("switch", {"on": True}),
        ("step", {}),
        ("back", {}),
        ("seek", {}),
        ("share", {}),
    ]:
        assert "by hand" in seat.call(event, **fields)["error"]
    with pytest.raises(Refused, match="cannot be watched"):
        eve.join(seat.room["id"])
    assert ada.delete(f"/app/history/{seat.room['record']}").status_code == 403

    game = crash(seat)
    again = enter(ada, today, "snake")
    assert (again.room["record"], again.room["kind"]) == (game, "human")
    assert "once its day is over" in again.call("key", key="down", down=True)["error"]
    assert "once its day is over" in again.call("switch", on=True)["error"]
    assert {room["seed"] for each in (seat, again, other) for room in each.events["room"]} == {None}
    assert ada.get(f"/app/replays/{game}").status_code == 403
    assert eve.post("/app/rooms", json={"game": "snake", "replay": game}).status_code == 403
    assert ada.post("/app/challenges", json={"replay": game, "line": 0}).status_code == 403
    assert bob.get(f"/app/replays/{other.room['record']}").status_code == 403
    standings = wait_for(
        lambda: (now := eve.get(f"/app/contests/{today}").json()).get("champion") and now, pause=POLL_SECONDS
    )
    assert [(each["place"], each["moves"], each["replay"]) for each in standings["leaders"]] == [
        (1, 11, None)
    ]
    assert standings["champion"] > 300

    assert ada.delete(f"/app/history/{game}").ok
    assert "had your try" in ada.post(f"/app/contests/{today}/try", json={}).json()["error"]

    next_day(calendar)
    other = enter(bob, today, "snake")  # To a socket, the jump in time is a day of silence.
    late = crash(other)
    assert bob.get(f"/app/replays/{late}").json()["seed"] == other.room["seed"]
    standings = bob.get(f"/app/contests/{today}").json()
    assert (standings["players"], standings["own"]["place"]) == (1, None)
    assert eve.post(f"/app/contests/{today}/try", json={}).status_code == 403
    assert subject_of(ada, "/daily/snake") != today


def test_a_restart_gives_no_second_try_and_an_ordinary_game_does_not_resume_one(arcade):
    ada = arcade.visitor()
    today = subject_of(ada, "/daily/2048")
    seat = enter(ada, today, "2048")
    for key in ("left", "up", "right"):
        seat.press(key)
    left_at = seat.frame["position"]
    seat.do("restart")
    assert (seat.room["origin"], seat.room["contest"]) == ("new", None)
    assert enter(ada, today, "2048").frame["position"] == left_at
    arcade.close_sockets()
    assert ada.play("2048", resume=True).room["origin"] == "new"


def test_a_challenge_gives_a_friend_the_same_luck_and_calls_neither_assisted(arcade):
    ada, bob = arcade.visitor(), arcade.visitor()
    seat = ada.play("snake", settings={"width": 6, "height": 4})
    game = crash(seat)
    assert bob.post("/app/challenges", json={"replay": game, "line": 0}).status_code == 400
    challenge = ada.post("/app/challenges", json={"replay": game, "line": 0}).json()["id"]
    assert enter(ada, challenge, "snake").room["record"] == game
    assert bob.get(f"/app/contests/{challenge}").json()["leaders"][0]["replay"] is None

    friend = enter(bob, challenge, "snake")
    assert (friend.room["seed"], friend.room["settings"]["width"]) == (None, 6)
    crash(friend)
    assert friend.room["seed"] == seat.room["seed"]
    friend.do("seek", index=0)
    friend.press("down")
    friend.until(lambda frame: frame["outcome"])
    leaders = bob.get(f"/app/contests/{challenge}").json()["leaders"]
    assert [(each["you"], each["kind"], each["moves"]) for each in leaders] == [
        (False, "human", 3),
        (True, "human", 3),
    ]


def test_a_blunder_becomes_a_puzzle_which_returns_after_a_miss(arcade, calendar):
    ada = arcade.visitor()
    starter = subject_of(ada, "/puzzles?game=tictactoe")
    seat = ada.play("tictactoe", opponent="person")
    for cell in (0, 1, 4, 8, 2, 6, 7, 3, 5):
        seat.do("act", action=cell)
    seat.wait(lambda: seat.room["replay"])
    assert subject_of(ada, "/puzzles?game=tictactoe") == starter
    wait_for(lambda: ada.get("/app/progress").json()["results"][0]["reviewed"], pause=POLL_SECONDS)

    def answer(puzzle, action):
        reply = ada.post(f"/app/puzzles/{puzzle}/answer", json={"action": action}).json()
        return reply.get("error") or (reply["solved"], reply["returns"])

    missed = subject_of(ada, "/puzzles?game=tictactoe")
    board = ada.join(**ada.post(f"/app/puzzles/{missed}/room", json={}).json())
    assert board.frame["position"]["cells"] == "X________"
    assert "yours to find" in board.call("hint")["error"]
    assert "not legal" in answer(missed, 0)
    assert answer(missed, 1) == (False, True)
    assert answer(missed, 4) == (True, True)
    board.do("act", action=1)
    board.do("act", action=2)
    assert (board.frame["index"], len(ada.history())) == (1, 1)

    two_answers = subject_of(ada, "/puzzles?game=tictactoe")
    assert [answer(two_answers, cell) for cell in (3, 6)] == [(True, False)] * 2
    for returns in (True, False):
        assert subject_of(ada, "/puzzles?game=tictactoe") != missed
        next_day(calendar)
        assert subject_of(ada, "/puzzles?game=tictactoe") == missed
        assert answer(missed, 4) == (True, returns)
    assert arcade.visitor().post(f"/app/puzzles/{two_answers}/room", json={}).status_code == 404
