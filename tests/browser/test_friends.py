"""Two people, at one screen or by invitation."""

from playwright.sync_api import expect

from tests.support.browser import Play, wait_until
from tests.support.endings import ONE_TO_WIN


def test_two_people_share_a_screen_and_keep_a_tally(play, page):
    game = play("tictactoe", ONE_TO_WIN)
    page.get_by_role("combobox", name="Opponent").select_option(label="A friend at this screen")
    expect(game.tag).to_have_text("X to move")
    game.cells.nth(2).click()
    expect(game.banner).to_contain_text("X wins")
    game.button("Play again").click()

    game.cells.nth(8).dblclick()
    expect(game.tag).to_have_text("O to move")
    game.cells.nth(5).click()
    expect(game.banner).to_contain_text("O wins")
    expect(page.locator("#record")).to_have_text("1 : 1")


def test_a_friend_joins_by_link_and_a_rematch_needs_both(play, page, visitor, console):
    host = play("tictactoe", ONE_TO_WIN)
    page.get_by_role("combobox", name="Opponent").select_option(label="A friend, by invitation")
    link = page.get_by_label("Invitation link").input_value()
    friend = Play.visit(visitor(), link)
    expect(host.tag).to_have_text("Your move · X")
    expect(friend.tag).to_have_text("Your friend · X")
    expect(friend.cells.nth(5)).to_be_disabled()

    console.allow("status of 404")
    latecomer = visitor()
    latecomer.goto(link)
    expect(latecomer.locator("#banner")).to_contain_text("already taken")

    host.cells.nth(2).click()
    expect(host.banner).to_contain_text("You win!")
    expect(friend.banner).to_contain_text("X wins")
    host.button("Rematch").click()
    expect(host.button("Waiting for your friend")).to_be_disabled()
    friend.button("Accept the rematch").click()
    expect(friend.tag).to_have_text("Your move · X")
    expect(page.locator("#record")).to_have_text("1 : 0")
    expect(friend.page.locator("#record")).to_have_text("0 : 1")

    friend.page.close()
    expect(page.locator("#stats")).to_contain_text("Your friend is away")


def test_a_person_picks_their_mark_and_the_opponent_opens(play, page):
    game = play("ultimate", opponent="easy")
    game.button("Settings").click()
    page.get_by_label("Your mark").select_option("O")
    game.button("Start").click()
    wait_until(page, lambda: game.room["seats"] == [1])
    expect(game.tag).to_have_text("Your move · O")
    expect(game.moves).to_have_text("1")
