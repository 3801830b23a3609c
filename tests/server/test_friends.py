import pytest

from tests.support.playing import match_of, move, play_out
from tests.support.variants import movers_of


def accept(visitor, code):
    return visitor.join(**visitor.post(f"/app/invitations/{code}").json())


@pytest.fixture
def friends(arcade):
    host = arcade.visitor().play("tictactoe", opponent="friend")
    guest = accept(arcade.visitor(), host.room["invite"])
    host.wait(lambda: host.room["friend_present"])
    return host, guest


def win_as_x(x, o):
    for index, cell in enumerate([0, 3, 1, 4, 2]):
        seat = (x, o)[index % 2]
        seat.until(lambda frame, index=index: frame["index"] == index)
        seat.do("act", action=cell)
    for seat in (x, o):
        seat.wait(lambda seat=seat: seat.room["replay"])


def test_a_game_waits_for_the_one_friend_who_has_the_invitation(arcade, visitor):
    host = visitor.play("tictactoe", opponent="friend")
    assert host.frame["status"] == "waiting"
    assert "not joined" in host.call("act", action=0)["error"]
    assert arcade.visitor().join(host.room["id"]).room["invite"] is None
    friend, link = arcade.visitor(), f"/app/invitations/{host.room['invite']}"
    ticket = friend.post(link).json()
    assert ticket["token"] != host.ticket["token"]
    assert friend.post(link).json() == ticket
    assert "already taken" in arcade.visitor().post(link).json()["error"]
    assert friend.post("/app/invitations/guess").status_code == 404
    host.until(lambda frame: frame["status"] == "running")


def test_neither_friend_can_act_in_the_others_seat(friends):
    host, guest = friends
    assert guest.call("act", action=0) == {"error": "it is not your turn"}
    host.do("act", action=0)
    assert host.call("act", action=1) == {"error": "it is not your turn"}
    for event, fields in [("seek", {"index": 0}), ("step", {}), ("opponent", {"spec": "random"})]:
        assert "friend" in host.call(event, fields)["error"]
    host.do("pause", on=True)
    host.do("restart")
    assert (host.frame["index"], host.frame["status"]) == (1, "running")


def test_a_rematch_needs_both_and_swaps_the_seats(friends):
    host, guest = friends
    win_as_x(host, guest)
    guest.do("restart")
    host.wait(lambda: host.room["rematch"] == "received")
    host.do("decline")
    guest.wait(lambda: guest.room["rematch"] is None)
    guest.do("restart")
    assert guest.room["rematch"] == "sent"
    for _click in range(2):
        host.do("restart")
    assert host.room["rematch"] is None
    assert (host.room["seats"], host.room["tally"]["wins"], host.frame["length"]) == ([1], [0, 1], 0)
    guest.wait(lambda: guest.room["seats"] == [0])
    win_as_x(guest, host)
    assert guest.room["tally"] == {"wins": [1, 1], "draws": 0}


def test_each_friend_has_a_switch_of_their_own(friends, visitor):
    host, guest = friends
    guest.do("agent", spec="random")
    guest.do("switch", on=True)
    guest.do("speed", speed=16)
    move(host, 5)
    replay = host.wait(lambda: host.room["replay"])
    assert not host.room["ai"]
    assert movers_of(match_of(visitor, replay))[:4] == ["person", "random"] * 2


def test_two_people_share_one_screen(visitor):
    seat = visitor.play("ultimate", opponent="person")
    assert seat.room["seats"] == [0, 1]
    move(seat, 4)
    assert seat.frame["index"] == 4


def test_with_two_at_one_screen_the_switch_takes_the_seat_that_is_to_move(visitor):
    seat = visitor.play("tictactoe", opponent="person", agent="random")
    move(seat)
    seat.do("switch", on=True)
    assert (seat.room["ai"], seat.room["controllers"]) == (True, [None, "random"])
    seat.until(lambda frame: frame["index"] == 2)


def test_a_host_who_opens_their_own_invitation_gets_their_own_seat(arcade, visitor):
    host = visitor.play("tictactoe", opponent="friend")
    code = host.room["invite"]
    assert accept(visitor, code).ticket == host.ticket
    guest = accept(arcade.visitor(), code)
    host = accept(visitor, code)
    win_as_x(host, guest)


def test_either_friend_finds_the_game_again_after_closing_the_tab(friends):
    host, guest = friends
    host.do("act", action=4)
    for seat in friends:
        seat.close()
    (row,) = guest.visitor.history()
    guest = guest.visitor.play("tictactoe", replay=row["id"])
    assert (guest.room["id"], guest.room["seats"], guest.frame["index"]) == (host.room["id"], [1], 1)
    assert host.visitor.open_room("tictactoe", resume=True) == host.ticket


def test_a_step_while_waiting_never_moves_for_the_friend(arcade, visitor):
    host = visitor.play("tictactoe", opponent="friend", agent="random")
    host.call("step")
    guest = accept(arcade.visitor(), host.room["invite"])
    win_as_x(host, guest)
    assert set(movers_of(match_of(visitor, host.room["replay"]))) == {"person"}


def test_a_guests_hint_is_theirs_alone(friends):
    host, guest = friends
    host.do("act", action=0)
    guest.until(lambda frame: frame["index"] == 1)
    guest.do("hint")
    guest.until(lambda frame: frame["thought"])
    for index, (seat, cell) in enumerate([(guest, 3), (host, 1), (guest, 4), (host, 2)], start=1):
        seat.until(lambda frame, index=index: frame["index"] == index)
        seat.do("act", action=cell)
    host.wait(lambda: host.room["replay"])
    assert not any(frame.get("thought") for frame in host.frames)
    assert [player["kind"] for player in host.room["players"]] == ["human", "assisted"]


def test_after_the_game_each_looks_back_alone_and_can_try_again(friends):
    host, guest = friends
    win_as_x(host, guest)
    host.do("restart")
    mistake = guest.review()["faults"][0]
    assert mistake["index"] % 2 == 1
    guest.do("seek", index=mistake["index"])
    guest.do("act", action=mistake["judgement"]["advice"]["better"])
    host.do("release")
    assert (host.frame["index"], host.frame["status"], len(host.room["lines"])) == (5, "over", 1)
    assert (guest.frame["line"], guest.room["rematch"]) == (1, "received")
    assert len(match_of(host.visitor, host.room["replay"]).lines) == 1
    guest.do("restart")
    assert (guest.room["seats"], guest.frame["length"]) == ([0], 0)


def test_inviting_a_friend_after_a_finished_game_begins_a_new_one(visitor):
    seat = visitor.play("tictactoe", opponent="person")
    play_out(seat)
    seat.do("opponent", spec="friend")
    seat.until(lambda frame: frame["status"] == "waiting")
    assert (seat.frame["length"], bool(seat.room["invite"])) == (0, True)


def test_the_host_cannot_end_an_absent_guests_game(friends):
    host, guest = friends
    host.do("act", action=4)
    guest.close()
    host.wait(lambda: not host.room["friend_present"])
    assert "has a seat" in host.call("opponent", spec="random")["error"]
    host.do("restart")
    assert host.visitor.delete(f"/app/history/{host.room['record']}").ok
    assert (host.visitor.history(), len(guest.visitor.history())) == ([], 1)
    guest = guest.visitor.join(**guest.ticket)
    guest.do("act", action=0)
    assert (guest.frame["index"], host.visitor.history()) == (2, [])
    assert guest.visitor.delete(f"/app/history/{host.room['record']}").ok
    host.wait(lambda: host.events["closed"])


def test_a_game_between_friends_is_known_as_theirs_wherever_it_is_opened(friends, visitor):
    host, guest = friends
    host.visitor.put("/app/nickname", json={"nickname": "Ada"})
    win_as_x(host, guest)
    (row,) = guest.visitor.history()
    assert (row["seat"], row["outcome"]) == (1, "loss")
    assert [(each["you"], each["people"]) for each in row["players"]] == [(False, ["Ada"]), (True, [])]
    upload = visitor.post("/app/replays", data=visitor.get(f"/app/replays/{row['id']}").content).json()["id"]
    for replay in (row["id"], upload):
        seat = visitor.play("tictactoe", replay=replay)
        seat.wait(lambda seat=seat: seat.room["players"][0]["people"] == ["Ada"])
        assert (seat.room["opponent"], seat.room["players"][1]["people"]) == ("person", [None])


def test_a_win_over_a_friend_cannot_be_made_a_win_over_the_champion(friends):
    host, guest = friends
    win_as_x(host, guest)
    seat = host.visitor.play("tictactoe", replay=host.room["replay"], move=4)
    seat.do("opponent", spec="champion")
    seat.do("act", action=2)
    seat.until(lambda frame: frame["status"] == "over")
    listed = host.visitor.get("/app/scores?game=tictactoe").text
    assert seat.room["record"] not in listed
    assert host.room["replay"] not in listed
