"""How play by hand feels through a delaying proxy, to a script in Chromium that acts on what is shown.

The first column is plain loopback. In the others packets are up to 30 ms early or late, and 3% stall.
"""

from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import Page, expect

from benchmarks.page_rig import browser_and_address, new_laptop
from benchmarks.slow_link import Network, SlowLink

NETWORKS = (Network(), *(Network(round_trip, jitter_ms=30, stalled_share=0.03) for round_trip in (60, 150)))
PRESSES, TURNS, SHIFTS = 9, 18, 6

_PLAYER = "/benchmark/player.js"
_SIDE = TURNS + 9
_JUNCTIONS = [
    "%" * _SIDE,
    "%P" + "." * (_SIDE - 3) + "%",
    *["%" + ".%" * (_SIDE // 2), "%" + "." * (_SIDE - 2) + "%"] * (_SIDE // 2 - 1),
    "%" * _SIDE,
]
POSITIONS: dict[str, dict[str, object]] = {
    "tetris": {"rules": "research", "rows": [], "piece": "O"},
    "2048": {"board": [[0, 0, 0, 0], [0, 8, 16, 0], [0, 32, 64, 0], [0, 0, 0, 0]]},
    "snake": {"width": _SIDE, "height": _SIDE, "body": [[1, 2], [1, 1], [1, 0]], "apple": [0, 0]},
    "pacman": {"maze": _JUNCTIONS},
}


def open_game(page: Page, link: SlowLink, game: str, network: Network) -> None:
    link.network = Network()
    stored = page.request.post("/app/positions", data={"game": game, "position": POSITIONS[game]}).json()
    page.goto(f"/play/{game}?{urlencode({'position': stored['id'], 'seed': 1})}")
    expect(page.locator(".board")).to_be_visible()
    link.network = network


def trials(page: Page, name: str, count: int) -> list[float]:
    results: list[float] = page.evaluate(
        f"import('{_PLAYER}').then((player) => player.default.{name}({count}))"
    )
    return results


def column(page: Page, link: SlowLink, network: Network) -> dict[str, str]:
    figures = {}
    open_game(page, link, "tetris", network)
    figures["Key to pixels, Tetris, median"] = f"{median(trials(page, 'keyToPixels', PRESSES)):.0f} ms"
    overshoots = trials(page, "overshoots", SHIFTS)
    open_game(page, link, "2048", network)
    figures["Key to pixels, 2048, median"] = f"{median(trials(page, 'keyToPixels', PRESSES)):.0f} ms"
    for game, row in ("snake", "Snake turns that land late"), ("pacman", "Pac-Man junctions missed"):
        open_game(page, link, game, network)
        figures[row] = f"{sum(trials(page, 'lateTurns', TURNS))} of {TURNS}"
    return figures | {
        f"Most cells by which {SHIFTS} held Tetris shifts overshoot": f"{round(max(overshoots))}"
    }


def main() -> None:
    with (
        browser_and_address() as (browser, address),
        SlowLink(urlsplit(address).port or 0, Network()) as link,
    ):
        page = new_laptop(browser, link.url)
        page.route(f"**{_PLAYER}", lambda route: route.fulfill(path=Path(__file__).with_suffix(".js")))
        columns = [column(page, link, network) for network in NETWORKS]
    print("| Round trip |", " | ".join(f"{network.round_trip_ms} ms" for network in NETWORKS), "|")
    print("|---" * (len(NETWORKS) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(figures[row] for figures in columns), "|")


if __name__ == "__main__":
    main()
