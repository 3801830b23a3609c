"""Starts the headless browser that the tests, the benchmarks and the capture share."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"]
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]


def launch(playwright: Playwright) -> Browser:
    """PENTACADE_CHROMIUM if it is set, else a Chromium on the PATH, else Playwright's own."""
    path = os.environ.get("PENTACADE_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    return playwright.chromium.launch(executable_path=path, args=_QUIET)
