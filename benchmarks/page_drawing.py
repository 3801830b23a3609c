"""The CPU time that a frame takes to draw in each game, while the champion plays with the overlay on.

"Script" is the page's own drawing code. "With pixels" adds painting the canvas in software, which a browser
with a GPU does elsewhere. Both come from the main thread's own clock in a trace, so other load hardly counts.
"""

import json
import sys
from statistics import quantiles

from playwright.sync_api import Browser, Page

from benchmarks.page_rig import browser_and_address, new_laptop, watch_champion
from games.registry import MODULES

SECONDS = 3

_MARK_FRAMES = """
const request = requestAnimationFrame;
window.requestAnimationFrame = (draw) => request((now) => {
  console.timeStamp("begun");
  draw(now);
  console.timeStamp("drawn");
  // Reading a pixel makes the canvas carry out what it has recorded.
  document.querySelector(".board canvas")?.getContext("2d").getImageData(0, 0, 1, 1);
  console.timeStamp("painted");
});
"""


def frame_times(browser: Browser, page: Page, seconds: float) -> tuple[list[float], list[float]]:
    """Milliseconds for each frame: the script's, and with the pixels."""
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    page.wait_for_timeout(seconds * 1000)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    stamps = sorted(
        (event for event in events if event["name"] == "TimeStamp"), key=lambda event: event["ts"]
    )
    times: dict[str, list[float]] = {"drawn": [], "painted": []}
    begun = None
    for stamp in stamps:
        name = stamp["args"]["data"]["message"]
        if name == "begun":
            begun = stamp["tts"]
        elif begun is not None:
            times[name].append((stamp["tts"] - begun) / 1000)
    return times["drawn"], times["painted"]


def main(seconds: float) -> None:
    print("| Game | Frames | Script, median | Script, p95 | With pixels, median | With pixels, p95 |")
    print("|---|---|---|---|---|---|")
    with browser_and_address() as (browser, address):
        page = new_laptop(browser, address)
        page.add_init_script(_MARK_FRAMES)
        for game in MODULES:
            watch_champion(page, game)
            script, whole = frame_times(browser, page, seconds)
            cuts = [quantiles(times, n=20, method="inclusive") for times in (script, whole)]
            figures = " | ".join(f"{cut[9]:.2f} ms | {cut[18]:.2f} ms" for cut in cuts)
            print(f"| {game} | {len(script)} | {figures} |", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else SECONDS)
