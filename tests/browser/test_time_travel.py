"""The timeline, a game's lines, links to a position, and the review."""

from playwright.sync_api import expect

from tests.support.browser import Play, expect_on_screen


def test_a_game_is_scrubbed_stepped_and_played_on_from_an_earlier_move(play, page):
    game = play("tictactoe", opponent="person")
    game.mark(0, 1, 2, 3)
    page.get_by_label("Move shown").fill("1")
    expect(game.moves).to_have_text("1")
    expect(game.tag).to_have_text("Looking back")
    game.button("One move forward").click()
    expect(game.moves).to_have_text("2")
    game.button("To the end").click()
    expect(game.moves).to_have_text("4")
    game.press(",", ",", ",")
    expect(game.moves).to_have_text("1")

    game.mark(8)
    assert (game.frame["position"]["cells"], game.frame["length"]) == ("X_______O", 2)
    expect(page.locator("#stats")).to_contain_text("Assisted by a move taken back")


def test_a_variation_is_listed_switched_to_made_main_and_deleted(play, page):
    game = play("tictactoe", opponent="person")
    game.mark(0, 1, 2)
    expect(game.lines).to_have_count(0)
    game.press(",", ",")
    expect(game.moves).to_have_text("1")
    game.mark(8)
    page.reload()
    expect(game.lines).to_contain_text(["Main line3 moves", "From move 22 moves"])

    game.lines.first.get_by_role("button", name="Main line").click()
    game.until(lambda frame: frame["position"]["cells"] == "XOX______")
    game.button("Make it the main line").click()
    expect(game.lines).to_contain_text(["Main line2 moves", "From move 23 moves"])

    delete = game.lines.last.get_by_role("button", name="Delete")
    delete.click()
    game.button("Keep it").click()
    delete.click()
    assert not game.sent("delete_line")
    game.button("Delete").click()
    expect(game.lines.first).to_be_hidden()
    game.until(lambda frame: frame["position"]["cells"] == "X_______O")


def test_a_step_back_lands_on_your_turn_and_the_opponents_turn_says_what_to_do(play, page):
    game = play("tictactoe", opponent="easy")
    game.mark(4)
    expect(game.moves).to_have_text("2")
    expect(page.locator("#thinking-title")).to_have_text("easy\u2019s thinking as O")
    game.button("One move back").click()
    expect(game.moves).to_have_text("0")
    expect(game.cells.nth(0)).to_be_enabled()
    game.button("One move forward").click()
    expect_on_screen(game.banner.get_by_text("turn. Step back to yours, or press Play"))


def test_play_after_looking_back_plays_the_recording_and_loses_nothing(play):
    game = play("snake", width=60, height=60, seed=1)
    game.press("ArrowUp")
    game.until(lambda frame: frame["moves"] >= 5)
    game.press("p")
    last = game.until(lambda frame: frame["status"] == "paused")
    game.button("To the start").click()
    expect(game.moves).to_have_text("0")
    game.button("Play").click()
    end = game.until(lambda frame: frame["status"] == "paused" and frame["index"] > 0)
    assert (end["position"], end["length"], end["line"]) == (last["position"], last["length"], last["line"])


def test_an_agent_plays_on_from_an_earlier_move(play):
    game = play("2048", seed=1, agent="random", ai=1)
    game.until(lambda frame: frame["moves"] >= 3)
    game.switch.click()
    game.button("To the start").click()
    expect(game.moves).to_have_text("0")
    game.switch.click()
    game.until(lambda frame: 0 < frame["index"] == frame["length"])
    expect(game.lines).to_have_count(2)


def test_a_copied_link_reopens_the_position_with_its_agent(visitor):
    page = visitor()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    game = Play.open(page, "2048", seed=1, agent="expectimax:depth=1")
    game.play_keys("ArrowLeft", "ArrowDown", "ArrowRight")
    game.button("Copy link").click()
    expect(page.locator("#toasts")).to_contain_text("Copied")

    other = Play.visit(visitor(), page.evaluate("navigator.clipboard.readText()"))
    assert other.frame["position"] == game.frame["position"]
    assert other.room["agent"] == "expectimax:depth=1"
    other.button("Agent: parameters").click()
    expect(other.page.get_by_label("Depth")).to_have_value("1")


def test_with_no_clipboard_the_link_is_shown(visitor):
    page = visitor(script="delete Navigator.prototype.clipboard")
    game = Play.open(page, "2048")
    game.button("Watch link").click()
    assert page.get_by_label("Link to copy").input_value().endswith(f"/watch/{game.room['id']}")


def test_a_review_finds_the_losing_move_and_offers_another_try(play, page):
    game = play("tictactoe", opponent="person")
    # X lets O complete the middle row, with its third move.
    game.mark(0, 4, 8, 3, 2, 5)
    game.banner.get_by_role("button", name="Review").click()
    expect(page.get_by_role("img", name="Chance of winning")).to_be_visible()
    expect(page.get_by_test_id("accuracy")).to_have_count(2)
    expect(page.locator("#timeline-marks .blunder")).to_have_count(page.locator(".mistakes li").count())
    blunder = page.locator(".mistakes li", has_text="Move 5")
    blunder.locator(".fault").click()
    game.until(lambda frame: frame["index"] == 4)
    expect(blunder.get_by_text("50% with the green move, 0% with the red")).to_be_visible()

    blunder.get_by_role("button", name="Try again from here").click()
    game.mark(5)
    assert game.frame["position"]["cells"] == "X__OOX__X"
    expect(game.lines).to_have_count(2)
    expect(page.locator("#review")).to_be_hidden()

    game.button("Make it the main line").click()
    expect(game.lines.first).to_contain_text("5 moves")
    page.goto("/history")
    page.get_by_role("link", name="Continue").click()
    expect(game.moves).to_have_text("5")


def test_on_a_phone_a_review_is_in_view_and_nothing_covers_the_game(phone):
    game = Play.open(phone, "tictactoe", opponent="person")
    game.mark(0, 4, 8, 3, 2, 5)
    game.banner.get_by_role("button", name="Review").tap()
    expect(phone.locator(".mistakes li").first).to_be_in_viewport(ratio=1)
    expect(game.button("Play again")).to_be_hidden()

    phone.get_by_role("button", name="Agent and thinking").tap()
    expect(game.button("Play again")).to_be_visible()
