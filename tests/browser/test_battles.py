"""Tetris against the clock, and against a friend."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, Play, expect_on_screen, wait_until
from tests.support.versus import AT_THE_TOP, ONE_BLOCK, RULES, battle, side


def sides(frame):
    return frame["position"]["sides"]


def test_friends_get_ready_trade_garbage_lose_a_round_and_look_back(play, page, visitor):
    start = battle(side(ONE_BLOCK + ["#####.####"] * 4), side(AT_THE_TOP[:12]), rounds=2)
    position = RULES.position(start._replace(sides=(start.sides[0]._replace(wins=1), start.sides[1])))
    host = play("tetris-versus", position, opponent="friend")
    friend = Play.visit(visitor(**PHONE), page.get_by_label("Invitation link").input_value())
    expect(host.banner).to_contain_text("when you are ready")
    host.press("Space")
    expect(host.banner).to_contain_text("Waiting for your friend")
    friend.page.get_by_role("button", name="Hard drop").tap()
    assert host.until(lambda frame: frame["status"] == "running")["moves"] == 0

    host.press("ArrowUp", "Space")
    friend.until(lambda frame: frame["moves"] >= 1)
    assert (sides(friend.frame)[0]["attack"], friend.room["seed"]) == (4, None)
    wait_until(friend.page, lambda: friend.press("Space") or friend.frame["outcome"])
    expect(host.banner).to_contain_text("You win!")
    expect_on_screen(friend.banner.get_by_text("Rounds 0 : 2"))

    friend.button("One move back").click()
    wait_until(friend.page, lambda: friend.room["controllers"][0])
    assert (friend.frame["status"], host.frame["status"]) == ("paused", "over")
