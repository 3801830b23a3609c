"""A user's own maze, pasted or uploaded."""

import re

from playwright.sync_api import expect

MAZE = ["%%%%%%%", "%P...G%", "%.%%%.%", "%.....%", "%%%%%%%"]


def open_own_maze(play):
    game = play("pacman", rules="classroom")
    game.button("Settings").click()
    game.page.get_by_text("Use your own").click()
    return game


def test_a_pasted_maze_is_checked_and_then_played(play, page, console):
    console.allow("status of 4")
    game = open_own_maze(play)
    text = page.get_by_label("Paste it here")
    text.fill("\n".join(MAZE).replace("P..", "P.?"))
    game.button("Start").click()
    expect(page.locator("#setup-error")).to_contain_text(re.compile("line 2.*column 4", re.IGNORECASE))

    text.fill("\n" + "\n".join(f"  {row}" for row in MAZE) + "\n\n")
    game.button("Start").click()
    game.until(lambda frame: frame["position"]["maze"] == MAZE)
    game.press("ArrowDown")
    expect(game.moves).not_to_have_text("0")


def test_an_uploaded_maze_keeps_its_encoding(play, page):
    game = open_own_maze(play)
    file = {"name": "mine.lay", "mimeType": "text/plain", "buffer": "\r\n".join(MAZE).encode("utf-16")}
    page.locator("#own-upload").set_input_files(file)
    game.button("Start").click()
    game.until(lambda frame: frame["position"]["maze"] == MAZE)
