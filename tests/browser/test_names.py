"""Every name and label follows from who really moved."""

from playwright.sync_api import expect

from tests.support.browser import Play, expect_on_screen, wait_until

A_FORK_FOR_X = {"cells": "XO__X___O", "player": "X"}


def test_an_agents_win_is_its_own_for_the_player_in_history_and_for_a_stranger(play, page, visitor):
    game = play("tictactoe", A_FORK_FOR_X, agent="hard", opponent="random", ai=1)
    expect(game.banner).to_contain_text("hard wins")
    game.switch.click()
    expect(game.switch).not_to_be_checked()
    expect(game.banner.get_by_role("heading")).to_have_text("hard wins")
    expect(game.tally).to_have_text("hard : random1 : 0")
    replay = game.room["replay"]

    page.goto("/history")
    expect(page.get_by_test_id("game-row")).to_contain_text("hard won")
    stranger = Play.visit(visitor(), f"/replay/{replay}")
    expect(stranger.page).to_have_title("hard against random · Replay of Tic-tac-toe · Pentacade")
    stranger.button("Play").click()
    expect(stranger.banner.get_by_role("heading")).to_have_text("hard wins")


def test_a_loss_as_o_is_reopened_and_reviewed_as_one(play, page):
    game = play("tictactoe", {"cells": "X___O___X", "player": "O"}, opponent="champion")
    for cell in (2, 1):
        expect(game.tag).to_have_text("Your move · O")
        game.mark(cell)
    expect(game.banner).to_contain_text("champion wins")

    replay = Play.visit(page, f"/replay/{game.room['replay']}?move=4")
    expect(page).to_have_title("You against champion · Replay of Tic-tac-toe · Pentacade")
    expect(replay.banner).to_contain_text("champion wins")
    replay.banner.get_by_role("button", name="Review").click()
    expect(page.locator(".mistakes li").first).to_contain_text("You played top right")
    expect(page.locator("#review")).not_to_contain_text("null")


def test_the_review_of_a_shared_seat_names_only_the_person_whose_moves_it_judged(play, page):
    game = play("tictactoe", A_FORK_FOR_X, agent="hard", opponent="champion")
    game.mark(6)
    game.switch.click()
    expect(game.banner).to_contain_text("You + hard")
    game.banner.get_by_role("button", name="Review").click()
    expect(page.get_by_test_id("accuracy").locator("bdi")).to_have_text(["You", "champion"])


def test_a_hint_says_whose_it_is_and_why_the_game_is_assisted_and_the_best_stays(play, page):
    game = play("tetris", height=12)
    wait_until(page, lambda: game.press("Space") or game.frame["status"] == "over")
    best = str(game.frame["score"])
    game.button("Play again").click()
    expect(game.score).to_have_text("0")
    expect(page.locator("#record")).to_have_text(best)

    game.button("Hint").click()
    thought = game.until(lambda frame: frame.get("thought"))["thought"]
    expect(page.locator("#thinking-title")).to_have_text(f"Hint from {thought['agent']}")
    expect_on_screen(page.get_by_text("Assisted by a hint"))
    expect(page.locator("#toasts")).to_contain_text("assisted, because of a hint")
    expect(page.locator("#record")).to_have_text(best)
