"""A daily game, a puzzle, History's plots and an identity code, as a person meets them."""

import re

from playwright.sync_api import expect

from ai.review.puzzle import starter_puzzles
from tests.support.browser import FAULTS_OF_LAYOUT, SMALL_PHONE, Play, expect_on_screen


def test_a_daily_game_on_a_phone_ends_beside_the_champion_and_follows_a_code_to_a_laptop(visitor, page):
    phone = visitor(**SMALL_PHONE, script="delete Navigator.prototype.clipboard")
    game = Play.visit(phone, "/daily/snake")
    expect(game.switch).to_be_hidden()
    expect(game.button("Restart")).to_be_disabled()
    game.swipe("up")
    expect(phone.get_by_test_id("comparison")).to_contain_text(re.compile(r"You\d+Champion"))
    expect_on_screen(game.board.locator("canvas"))
    assert phone.evaluate(FAULTS_OF_LAYOUT) == []
    phone.reload()
    game.button("Share").tap()
    expect(phone.get_by_label("Link to copy")).to_have_value(
        re.compile(r"daily Snake.*Score \d.*/daily/snake$")
    )

    phone.goto("/history")
    expect(phone.get_by_test_id("game-row").locator("time")).to_be_visible()
    phone.get_by_role("link", name="Another browser").tap()
    game.button("Make a code").tap()
    page.goto(f"/identity#{phone.get_by_test_id('identity-code').inner_text()}")
    page.get_by_role("button", name="Use this code").click()
    expect(page.get_by_test_id("game-row")).to_contain_text("Daily game")
    expect(page.get_by_role("img", name="Your scores over time")).to_be_visible()


def test_a_newcomer_misses_a_puzzle_tries_again_and_goes_on(page):
    game = Play.visit(page, "/puzzles?game=tictactoe")
    bar, start = page.locator("#puzzle"), game.frame["position"]
    expect(bar).to_contain_text("champion’s games")
    puzzle = page.locator("#play").get_attribute("data-subject")
    advice = next(each for each in starter_puzzles("tictactoe") if each.id == puzzle).judgement.advice
    game.cells.nth(advice.played).click()
    expect(bar).to_contain_text("It will come back later")
    game.until(lambda frame: frame["index"] == 0 and frame["length"] == 1)
    game.cells.nth(advice.good[-1]).click()
    expect(bar).to_contain_text("Solved!")
    page.get_by_role("link", name="Next puzzle").click()
    expect(bar).to_contain_text("Find the best move")
    assert game.frame["position"] != start
