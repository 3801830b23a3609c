"""Two people, at one screen or by invitation."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, Play, expect_on_screen, wait_until
from tests.support.endings import ONE_TO_WIN


def choose_opponent(game, label):
    game.page.get_by_role("combobox", name="Opponent").select_option(label=label)


def invite(host, page):
    choose_opponent(host, "A friend, by invitation")
    link = host.page.get_by_label("Invitation link").input_value()
    return Play.visit(page, link), link


def test_two_people_share_a_screen_keep_a_tally_and_hand_over_the_seat_to_move(play, page):
    game = play("tictactoe", ONE_TO_WIN)
    choose_opponent(game, "A friend at this screen")
    expect(game.tag).to_have_text("X to move")
    game.mark(2)
    expect(game.banner).to_contain_text("X wins")
    game.button("Same position again (unranked)").click()

    game.cells.nth(8).dblclick()
    expect(game.tag).to_have_text("O to move")
    game.mark(5)
    expect(game.banner).to_contain_text("O wins")
    expect(game.tally).to_have_text("X : O1 : 1")

    game.button("Play again").click()
    expect(game.moves).to_have_text("0")
    game.mark(0)
    expect(game.switch).to_contain_text("AI plays O")
    game.switch.click()
    expect(game.moves).to_have_text("2")
    expect(game.switch).to_be_checked()
    expect(game.switch).to_contain_text("AI plays O")
    game.mark(game.frame["actions"][0])


def test_a_friend_joins_by_link_and_a_rematch_is_withdrawn_declined_and_accepted(
    play, page, visitor, console
):
    host, friends_page = play("tictactoe", ONE_TO_WIN), visitor(**PHONE)
    page.request.put("/app/nickname", data={"nickname": "Ada"})
    friend, link = invite(host, friends_page)
    expect(host.tag).to_have_text("Your move · X")
    expect(friend.tag).to_have_text("Ada · X")
    expect(friend.cells.nth(5)).to_be_disabled()
    expect(host.button("One move forward")).to_be_disabled()

    console.allow("status of 404")
    latecomer = visitor()
    latecomer.goto(link)
    expect(latecomer.locator("#banner")).to_contain_text("already taken")

    host.mark(2)
    expect(host.banner).to_contain_text("You win!")
    expect(friend.banner).to_contain_text("Ada wins")
    host.button("Rematch").click()
    expect_on_screen(friend.button("Accept the rematch"))
    host.button("Withdraw").click()
    host.banner.get_by_role("button", name="Review").click()
    friend.button("Rematch").click()
    expect_on_screen(page.get_by_text("Close the review to answer"))
    host.button("Close the review").click()
    host.button("Decline").click()

    # Each looks back alone, and still hears of an offer.
    host.button("One move back").click()
    expect(host.moves).to_have_text("0")
    friend.button("Rematch").click()
    expect(friend.moves).to_have_text("1")
    host.button("Accept the rematch").dblclick()
    expect(friend.tag).to_have_text("Your move · X")
    expect(host.tally).to_have_text("You : Your friend1 : 0")
    expect(friend.tally).to_have_text("You : Ada0 : 1")
    assert host.room["rematch"] is None

    friends_page.goto("/history")
    expect(friends_page.get_by_test_id("game-row")).to_contain_text(["You against Ada"])
    expect(friends_page.get_by_test_id("game-row")).to_contain_text(["Ada won"])
    expect_on_screen(page.get_by_label("Invitation link"))
    Play.visit(friends_page, link).mark(4)
    expect(page.get_by_label("Invitation link")).to_be_hidden()


def test_another_opponent_is_met_in_a_new_room_and_the_friend_keeps_their_game(play, page, visitor):
    host = play("tictactoe", ONE_TO_WIN, opponent="random")
    host.mark(2)
    expect(host.banner).to_contain_text("You win!")
    friend, _ = invite(host, visitor())
    expect(host.tag).to_have_text("Your move · X")
    host.mark(4)
    shared = host.room["id"]

    with page.expect_navigation():
        choose_opponent(host, "easy")
    assert host.ready().room["id"] != shared
    assert (host.room["opponent"], host.frame["moves"]) == ("easy", 0)
    expect(friend.page.locator("#friend")).to_contain_text("Your friend is away")
    friend.mark(0)

    page.go_back()
    expect(host.moves).to_have_text("2")
    expect(host.tag).to_have_text("Your move · X")


def test_a_person_picks_their_mark_and_the_opponent_opens(play, page):
    game = play("ultimate", opponent="easy")
    game.button("Settings").click()
    page.get_by_label("Your mark").select_option("O")
    game.button("Start").click()
    wait_until(page, lambda: game.room["seats"] == [1])
    expect(game.tag).to_have_text("Your move · O")
    expect(game.moves).to_have_text("1")
