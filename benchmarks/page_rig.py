"""What the pages' benchmarks share: a server, and a laptop's browser in front of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.server_rig import arcade
from scripts.chromium import launch

_PATIENCE_MS = 300_000


@contextmanager
def browser_and_address() -> Iterator[tuple[Browser, str]]:
    expect.set_options(timeout=_PATIENCE_MS)
    with arcade() as served, sync_playwright() as playwright, launch(playwright) as browser:
        yield browser, f"http://127.0.0.1:{served.port}"


def new_laptop(browser: Browser, address: str) -> Page:
    """A page with an empty cache."""
    page = browser.new_page(base_url=address, viewport={"width": 1366, "height": 768})
    page.set_default_timeout(_PATIENCE_MS)
    return page


def wait_for_champions(page: Page) -> None:
    """Returns once no stand-in is playing on the page."""
    expect(page.get_by_text("is standing in")).to_have_count(0)


def watch_champion(page: Page, game: str) -> None:
    """Returns once the champion is warm, and its thinking is on show."""
    page.goto(f"/play/{game}?ai=1&seed=1")
    expect(page.get_by_test_id("moves")).not_to_have_text("0")
    wait_for_champions(page)


def set_speed(page: Page, stop: int) -> None:
    """Stop 2 is normal speed, and 7 is turbo."""
    slider = page.get_by_label("Speed")
    slider.fill(str(stop))
    slider.blur()
