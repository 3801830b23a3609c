"""Photographs the real arcade for the top of the README: python -m scripts.capture"""

import io

from PIL import Image
from playwright.sync_api import Page, expect

from benchmarks.page_rig import browser_and_address, new_laptop, set_speed, wait_for_champions, watch_champion
from scripts.environment import ROOT

TARGET = ROOT / "docs" / "images" / "arcade.webp"
SIZE = (960, 540)
SLIDE_MS = 2500
SLOWEST, FAST = 0, 6

SCENES = {"pacman": 60, "tetris": 9, "2048": 400, "snake": 500, "ultimate": 20}
"""Each game, and the moves that the champion plays before the picture."""


def photograph(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).resize(SIZE, Image.Resampling.LANCZOS)


def photograph_game(page: Page, game: str, moves: int) -> Image.Image:
    watch_champion(page, game)
    page.goto(f"/play/{game}?ai=1&seed=7")
    set_speed(page, FAST if moves > 30 else FAST - 2)
    while int(page.get_by_test_id("moves").inner_text()) < moves:
        page.wait_for_timeout(50)
    set_speed(page, SLOWEST)
    page.wait_for_timeout(1500)
    return photograph(page)


def photograph_lobby(page: Page) -> Image.Image:
    page.goto("/")
    expect(page.get_by_text("AI live")).to_have_count(page.locator(".cabinet").count())
    page.wait_for_timeout(6000)
    wait_for_champions(page)
    return photograph(page)


def main() -> None:
    with browser_and_address() as (browser, address):
        page = new_laptop(browser, address)
        page.emulate_media(reduced_motion="reduce")  # So that no picture catches a tile in mid-slide.
        games = [photograph_game(page, game, moves) for game, moves in SCENES.items()]
        lobby = photograph_lobby(page)
    lobby.save(TARGET, "webp", save_all=True, append_images=games, duration=SLIDE_MS, quality=80)
    print(f"{TARGET}: {TARGET.stat().st_size / 1000:,.0f} KB")


if __name__ == "__main__":
    main()
