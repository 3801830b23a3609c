"""The analysis board, by thumb and by keyboard."""

from playwright.sync_api import expect

from tests.support.browser import FAULTS_OF_LAYOUT, Play, expect_on_screen

TILES = [[0, 0, 0, 0], [0, 0, 0, 0], [2, 0, 0, 0], [128, 64, 16, 16]]


def spot(game, across, down):
    """A point of the board, in shares of its width and height."""
    box = game.board.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def analyse(game):
    with game.page.expect_navigation():
        game.button("Analyse").click()
    return game.until(lambda frame: True)["position"]


def test_a_phone_enters_a_board_follows_its_game_and_shares_the_lines(phone, page):
    game, best = Play.visit(phone, "/analysis/2048"), phone.get_by_test_id("best-move")
    game.button("Set up").tap()
    for tile in (tile for row in TILES for tile in row):
        game.button(str(tile or "Empty")).tap()
    assert analyse(game)["board"] == TILES
    expect(best).not_to_be_empty()
    expect_on_screen(best)
    assert phone.evaluate(FAULTS_OF_LAYOUT) == []

    phone.get_by_label("Follow my game").tap()
    game.swipe("left")
    game.button("4").tap()
    phone.touchscreen.tap(*spot(game, 7 / 8, 1 / 8))
    followed = [[0, 0, 0, 4], [0, 0, 0, 0], [2, 0, 0, 0], [128, 64, 32, 0]]
    assert game.until(lambda frame: frame["index"] == 1)["position"]["board"] == followed
    game.button("One move back").tap()
    game.until(lambda frame: frame["index"] == 0)
    phone.locator("#play-best").tap()
    expect_on_screen(phone.get_by_text("Tap where the new tile came"))
    phone.touchscreen.tap(*spot(game, 3 / 8, 3 / 8))
    assert game.until(lambda frame: frame["line"] == 1)["position"]["board"][1][1] == 2

    phone.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
    game.button("Agent and thinking").tap()
    game.button("Copy link").tap()
    expect(phone.get_by_text("Copied a link")).to_be_visible()
    friend = Play.visit(page, phone.evaluate("copied"))
    expect(friend.lines).to_have_count(2)
    friend.lines.first.get_by_role("button").first.click()
    assert friend.until(lambda frame: frame["line"] == 0)["position"]["board"] == followed
    page.get_by_role("combobox", name="Agent").select_option("random")
    expect(page.locator("#beside")).to_contain_text("It plays")


def test_a_sprint_shows_its_score_since_no_clock_runs(page):
    game = Play.visit(page, "/analysis/tetris?mode=sprint")
    game.press("Space")
    frame = game.until(lambda frame: frame["index"] == 1)
    assert game.room["by_time"]
    expect(page.locator("#score-name")).to_have_text("Score")
    expect(game.score).to_have_text(str(frame["score"]))


def test_a_pasted_well_is_mended_steered_and_played_on(page):
    game = Play.open(page, "tetris")
    analyse(game)
    game.button("Paste").click()
    text = page.get_by_label("Paste JSON")
    text.fill("#########.\n####?####.")
    game.button("Analyse").click()
    expect_on_screen(page.get_by_text("Row 2, column 5: unknown mark"))
    text.fill("#########.\n#########.")
    game.button("Analyse").click()
    expect_on_screen(page.get_by_text("It names no piece in play"))
    game.press("i", "o", "t")
    position = analyse(game)
    assert (position["piece"], position["queue"]) == ("I", "OT")

    page.get_by_label("Follow my game").check()
    game.press("ArrowUp", *["ArrowRight"] * 4, "Space")
    game.button("Z").click()
    position = game.until(lambda frame: frame["index"] == 1)["position"]
    assert (position["lines"], position["piece"], position["queue"]) == (2, "O", "TZ")
    with page.expect_navigation():
        game.button("Play on").click()
    assert game.until(lambda frame: frame["status"] == "ready")["position"] == position
