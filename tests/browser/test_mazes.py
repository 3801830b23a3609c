"""The settings dialog: a user's own maze, pasted or uploaded, and what it says of a mistake."""

from playwright.sync_api import expect

from tests.support.browser import SMALL_PHONE, Play, expect_on_screen

MAZE = ["%%%%%%%", "%P...G%", "%.%%%.%", "%.....%", "%%%%%%%"]


def open_own_maze(page):
    game = Play.open(page, "pacman", rules="classroom")
    game.button("Settings").click()
    page.get_by_label("Layout").select_option("your own")
    return game


def start(game):
    game.button("Start").click()
    expect(game.page.get_by_role("dialog")).to_be_hidden()


def test_a_pasted_maze_is_checked_played_and_kept_until_another_is_chosen(visitor, console):
    console.allow("status of 4")
    page = visitor(**SMALL_PHONE)
    game = open_own_maze(page)
    text, preview = page.get_by_label("Type or paste your maze"), page.get_by_label("Preview of the maze")
    text.fill("\n".join(MAZE).replace("P..", "P.-"))
    game.button("Start").click()
    expect_on_screen(page.get_by_text("Maze line 2, column 4: a door (-) needs Rules set to arcade"))

    text.fill("\n" + "\n".join(f"  {row}" for row in MAZE) + "\n\n")
    expect(preview).to_be_visible()
    start(game)
    game.until(lambda frame: frame["position"]["maze"] == MAZE)

    game = Play.visit(page, "/play/pacman")
    game.button("Settings").click()
    expect(page.get_by_label("Layout")).to_have_value("your own")
    page.get_by_label("Ghost count").fill("0")
    start(game)
    assert game.until(lambda frame: not frame["position"]["ghosts"])["position"]["maze"] == MAZE

    game.button("Settings").click()
    page.get_by_label("Layout").select_option("small")
    expect(text).to_be_hidden()
    start(game)
    assert game.room["settings"]["layout"] == "small"


def test_the_example_is_a_maze_and_an_uploaded_one_keeps_its_encoding(page):
    game = open_own_maze(page)
    game.button("Start from an example").click()
    expect(page.get_by_label("Preview of the maze")).to_be_visible()

    file = {"name": "mine.lay", "mimeType": "text/plain", "buffer": "\r\n".join(MAZE).encode("utf-16")}
    page.locator("#own-upload").set_input_files(file)
    start(game)
    game.until(lambda frame: frame["position"]["maze"] == MAZE)
    game.press("ArrowDown")
    expect(game.moves).not_to_have_text("0")


def test_a_refusal_stands_beside_its_field_and_uses_its_label(visitor, console):
    console.allow("status of 4")
    page = visitor(**SMALL_PHONE)
    game = Play.open(page, "snake", width=5)
    game.button("Settings").click()
    for label, value, message in [
        ("Start length", "9", "Start length 9 does not fit a board 5 wide"),
        ("Seed", str(2**53), "Seed should be"),
    ]:
        field = page.get_by_role("spinbutton", name=label)
        before = field.input_value()
        field.fill(value)
        game.button("Start").click()
        expect_on_screen(page.locator(".form-row", has=field).get_by_text(message))
        field.fill(before)
        expect(page.get_by_text(message)).to_be_hidden()
