"""The page's memory, minute by minute, while the champion plays game after game in turbo.

python -m benchmarks.page_memory [GAME [MINUTES]]
"""

import sys
from time import monotonic

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.page_rig import browser_and_address, new_laptop, set_speed, watch_champion

TURBO = 7
_COUNT_FRAMES = """
window.framesDrawn = 0;
const request = requestAnimationFrame;
window.requestAnimationFrame = (draw) => request((now) => { framesDrawn += 1; draw(now); });
"""


def play_for(page: Page, seconds: float) -> None:
    again = page.get_by_role("button", name="Play again")
    end = monotonic() + seconds
    while monotonic() < end:
        page.wait_for_timeout(2000)
        if again.is_visible():
            again.click()


def measure(browser: Browser, page: Page) -> str:
    """After a collection, so that only what the page holds on to counts."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("HeapProfiler.collectGarbage")
    heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
    counts = devtools.send("Memory.getDOMCounters")
    devtools.detach()
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    resident = max(
        psutil.Process(each["id"]).memory_info().rss for each in processes if each["type"] == "renderer"
    )
    return f"{heap / 1e6:.2f} | {counts['nodes']} | {counts['jsEventListeners']} | {resident / 1e6:.0f}"


def main(game: str = "snake", minutes: str = "10") -> None:
    print("| Minute | Frames drawn | Script heap, MB | DOM nodes | Listeners | Process, MB |")
    print("|---|---|---|---|---|---|")
    with browser_and_address() as (browser, address):
        page = new_laptop(browser, address)
        page.add_init_script(_COUNT_FRAMES)
        watch_champion(page, game)
        set_speed(page, TURBO)
        for minute in range(1, int(minutes) + 1):
            play_for(page, 60)
            print(f"| {minute} | {page.evaluate('framesDrawn'):,} | {measure(browser, page)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
