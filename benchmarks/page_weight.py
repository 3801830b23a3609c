"""What a first visit downloads, compressed and with its headers, until every board is on show."""

from playwright.sync_api import expect

from benchmarks.page_rig import browser_and_address, new_laptop
from games.registry import MODULES

_TRANSFERS = """["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .map((entry) => entry.transferSize)"""


def main() -> None:
    print("| Page | Requests | KB |\n|---|---|---|")
    with browser_and_address() as (browser, address):
        for path in ["/", *(f"/play/{game}" for game in MODULES)]:
            with new_laptop(browser, address) as page:
                page.goto(path, wait_until="networkidle")
                expect(page.locator(".board:visible")).to_have_count(page.locator(".cabinet, .stage").count())
                sizes = page.evaluate(_TRANSFERS)
                print(f"| `{path}` | {len(sizes)} | {sum(sizes) / 1000:.0f} |", flush=True)


if __name__ == "__main__":
    main()
