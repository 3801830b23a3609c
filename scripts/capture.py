"""Films the real arcade for the top of the README: python -m scripts.capture"""

import base64
import io
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import time
from typing import Any

from PIL import Image
from playwright.sync_api import Page, expect

from benchmarks.page_rig import browser_and_address, new_laptop, set_speed, wait_for_champions, watch_champion
from scripts.environment import ROOT

TARGET = ROOT / "docs" / "images" / "arcade.webp"
SIZE = (1024, 576)
FRAMES_A_SECOND = 12
NORMAL, FAST = 2, 6

SCENES = [("pacman", 60, 3.0), ("2048", 400, 2.0), ("snake", 700, 2.0), ("ultimate", 20, 2.0)]
"""Each game, the moves that it is played into beforehand, and the seconds filmed."""


class Camera:
    def __init__(self, page: Page) -> None:
        self.frames: list[Image.Image] = []
        self._page = page

    @contextmanager
    def rolling(self) -> Iterator[None]:
        """Chromium sends a picture whenever the page changes; the film takes them at a steady rate."""
        devtools = self._page.context.new_cdp_session(self._page)
        times: list[float] = []
        pictures: list[str] = []

        def keep(shot: dict[str, Any]) -> None:
            times.append(shot["metadata"]["timestamp"])
            pictures.append(shot["data"])
            devtools.send("Page.screencastFrameAck", {"sessionId": shot["sessionId"]})

        devtools.on("Page.screencastFrame", keep)
        devtools.send("Page.startScreencast", {"format": "jpeg", "quality": 95, "everyNthFrame": 2})
        yield
        end = time()
        devtools.send("Page.stopScreencast")
        for frame in range(int((end - times[0]) * FRAMES_A_SECOND)):
            picture = pictures[bisect_right(times, times[0] + frame / FRAMES_A_SECOND) - 1]
            image = Image.open(io.BytesIO(base64.b64decode(picture)))
            self.frames.append(image.resize(SIZE, Image.Resampling.LANCZOS))

    def film(self, seconds: float) -> None:
        with self.rolling():
            self._page.wait_for_timeout(seconds * 1000)


def play_into(page: Page, game: str, moves: int) -> None:
    watch_champion(page, game)
    page.goto(f"/play/{game}?ai=1&seed=7")
    set_speed(page, FAST if moves > 30 else FAST - 2)
    while int(page.get_by_test_id("moves").inner_text()) < moves:
        page.wait_for_timeout(50)
    set_speed(page, NORMAL)


def press_slowly(page: Page, keys: Sequence[str]) -> None:
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(130)


def film_lobby(page: Page, camera: Camera) -> None:
    page.goto("/")
    expect(page.get_by_text("AI live")).to_have_count(page.locator(".cabinet").count())
    page.wait_for_timeout(6000)
    wait_for_champions(page)
    camera.film(2.5)


def film_handover(page: Page, camera: Camera) -> None:
    """A person drops two pieces, and then flips the switch."""
    play_into(page, "tetris", 9)
    switch = page.get_by_role("switch")
    switch.click()
    press_slowly(page, ["ArrowDown"])
    with camera.rolling():
        press_slowly(
            page, [*["ArrowLeft"] * 3, "Space", "ArrowUp", *["ArrowRight"] * 3, "Space", "ArrowDown"]
        )
        switch.click()
        page.wait_for_timeout(3500)


def main() -> None:
    with browser_and_address() as (browser, address):
        page = new_laptop(browser, address)
        camera = Camera(page)
        film_lobby(page, camera)
        film_handover(page, camera)
        for game, moves, seconds in SCENES:
            play_into(page, game, moves)
            camera.film(seconds)
    first, *rest = camera.frames
    # With no further key frames, the parts of the page that stand still are stored once.
    options = {"duration": 1000 // FRAMES_A_SECOND, "quality": 65, "kmax": 0}
    first.save(TARGET, "webp", save_all=True, append_images=rest, **options)
    print(f"{TARGET}: {len(camera.frames)} frames, {TARGET.stat().st_size / 1000:,.0f} KB")


if __name__ == "__main__":
    main()
