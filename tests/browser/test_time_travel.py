"""The timeline, links to a position, and the review."""

from playwright.sync_api import expect

from tests.support.browser import Play, wait_until


def mark(game, *cells):
    for cell in cells:
        index = game.frame["index"]
        game.cells.nth(cell).click()
        game.until(lambda frame, index=index: frame["index"] > index)


def test_a_game_is_scrubbed_stepped_and_played_on_from_an_earlier_move(play, page):
    game = play("tictactoe", opponent="person")
    mark(game, 0, 1, 2, 3)
    page.get_by_label("Move shown").fill("1")
    expect(game.moves).to_have_text("1")
    expect(game.tag).to_have_text("Looking back")
    game.button("One move forward").click()
    expect(game.moves).to_have_text("2")
    game.button("To the end").click()
    expect(game.moves).to_have_text("4")
    game.press(",", ",", ",")
    expect(game.moves).to_have_text("1")

    mark(game, 8)
    assert (game.frame["position"]["cells"], game.frame["length"]) == ("X_______O", 2)
    expect(page.locator("#stats")).to_contain_text("Assisted")


def test_an_agent_plays_on_from_an_earlier_move(play):
    game = play("2048", seed=1, agent="random", ai=1)
    game.until(lambda frame: frame["moves"] >= 3)
    game.switch.click()
    game.button("To the start").click()
    expect(game.moves).to_have_text("0")
    game.switch.click()
    game.until(lambda frame: 0 < frame["index"] == frame["length"])


def test_a_copied_link_reopens_the_position_with_its_agent(visitor):
    page = visitor(permissions=["clipboard-read", "clipboard-write"])
    game = Play.open(page, "2048", seed=1, agent="expectimax:depth=1")
    game.play_keys("ArrowLeft", "ArrowDown", "ArrowRight")
    game.button("Copy link").click()
    expect(page.locator("#toasts")).to_contain_text("Copied")

    other = Play.visit(visitor(), page.evaluate("navigator.clipboard.readText()"))
    assert other.frame["position"] == game.frame["position"]
    assert other.room["agent"] == "expectimax:depth=1"
    other.button("Agent: parameters").click()
    expect(other.page.get_by_label("Depth")).to_have_value("1")


def test_with_no_clipboard_the_link_is_shown(play, page):
    page.add_init_script("delete Navigator.prototype.clipboard")
    game = play("2048")
    game.button("Watch link").click()
    assert page.get_by_label("Link to copy").input_value().endswith(f"/watch/{game.room['id']}")


def test_a_review_finds_the_losing_move_and_offers_another_try(play, page):
    game = play("tictactoe", opponent="person")
    # X lets O complete the middle row, with its third move.
    mark(game, 0, 4, 8, 3, 2, 5)
    game.banner.get_by_role("button", name="Review").click()
    expect(page.get_by_role("img", name="How you stood")).to_be_visible()
    blunder = page.locator(".mistakes li", has_text="Move 5")
    blunder.locator(".mistake").click()
    shown = game.until(lambda frame: frame["index"] == 4 and frame.get("insight"))
    assert shown["insight_action"] == 5

    blunder.get_by_role("button", name="Try again from here").click()
    mark(game, 5)
    assert game.frame["position"]["cells"] == "X__OOX__X"
    wait_until(page, lambda: game.room["replay"] is None)
    expect(page.locator("#review")).to_be_hidden()


def test_on_a_phone_a_review_is_in_view_and_nothing_covers_the_game(phone):
    game = Play.open(phone, "tictactoe", opponent="person")
    mark(game, 0, 4, 8, 3, 2, 5)
    game.banner.get_by_role("button", name="Review").tap()
    expect(phone.locator(".mistakes li").first).to_be_in_viewport(ratio=1)
    expect(game.button("Play again")).to_be_hidden()

    phone.get_by_role("button", name="Agent and thinking").tap()
    expect(game.button("Play again")).to_be_visible()
