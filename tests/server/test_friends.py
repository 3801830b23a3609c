import pytest

from tests.support.playing import match_of, move
from tests.support.variants import movers_of


@pytest.fixture
def friends(arcade):
    host = arcade.visitor().play("tictactoe", opponent="friend")
    visitor = arcade.visitor()
    guest = visitor.join(**visitor.post(f"/app/invitations/{host.room['invite']}").json())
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
    guest.do("seek", index=1)
    assert "rematch" in guest.call("act", action=8)["error"]
    guest.do("restart")
    assert guest.room["rematch"] == [1]
    host.do("restart")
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
