"""On a phone the board takes the screen, and nothing that the player needs is out of reach."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import FAULTS_OF_LAYOUT, SMALL_PHONE, Play, centre, expect_on_screen, next_paint
from tests.support.endings import LAST_SLIDE

LEAST_BOARD_HEIGHTS = {(390, 844): 470, (390, 664): 420, (375, 553): 320, (320, 568): 330, (844, 340): 310}
"""Of Tetris, which has the most buttons to make room for."""


def test_the_board_is_large_and_no_control_is_covered_at_any_size(visitor):
    page = visitor(**SMALL_PHONE)
    for name in ("tetris", "ultimate"):
        game = Play.open(page, name)
        for (width, height), least in LEAST_BOARD_HEIGHTS.items():
            page.set_viewport_size({"width": width, "height": height})
            next_paint(page)
            assert page.evaluate(FAULTS_OF_LAYOUT) == [], (name, width, height)
            assert game.board.bounding_box()["height"] >= (least if name == "tetris" else 290)

    page.goto("/race/snake?agent=person" + "&agent=random" * 3)
    expect(page.locator(".lane .board")).to_have_count(4)
    for width, height in [(320, 568), (844, 340)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator(".lane, .race-bar > .button, .pad .button").all():
            expect_on_screen(part)


def test_the_sheet_pauses_a_steered_game_and_gives_way_to_the_buttons_and_the_result(visitor):
    game = Play.open(visitor(**SMALL_PHONE), "snake", width=60, height=60)
    game.button("Up").tap()
    game.until(lambda frame: frame["status"] == "running")
    game.button("Agent and thinking").tap()
    game.until(lambda frame: frame["status"] == "paused")
    expect(game.button("Left")).to_be_hidden()
    assert game.board.bounding_box()["height"] >= 230

    game.button("Play").tap()
    expect_on_screen(game.button("Left"))

    # It is opened by a tap straight after a swipe, which a browser may spend on stopping a fling.
    game = Play.open(game.page, "2048", LAST_SLIDE)
    game.page.evaluate("addEventListener('touchmove', (event) => (window.flings = !event.defaultPrevented))")
    handle = centre(game.button("Agent and thinking"))
    game.swipe("up")
    game.touch("Start", handle)
    game.touch("End")
    expect(game.button("Agent and thinking")).to_have_attribute("aria-expanded", "true")
    assert game.page.evaluate("flings") is False

    game.swipe("left")
    expect_on_screen(game.button("Play again"))
    expect_on_screen(game.banner.get_by_text("Game over"))


def test_the_manifest_names_icons_of_the_sizes_that_it_says(arcade):
    visitor = arcade.visitor()
    assert '<link rel="manifest" href="/static/ui/manifest.json">' in visitor.get("/history").text
    icons = visitor.get("/static/ui/manifest.json").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        picture = Image.open(io.BytesIO(visitor.get(f"/static/ui/{icon['src']}").content))
        assert f"{picture.width}x{picture.height}" == icon["sizes"]
