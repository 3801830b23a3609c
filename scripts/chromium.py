"""Starts the headless browser that the tests, the benchmarks and the capture share."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # check.py reads this module before anything is installed.
    from playwright.sync_api import Browser, Playwright

_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"]
"""The first is Chromium without its window, which needs a third less CPU."""
_UNWANTED = [
    # Chromium builds these parts of its window as web pages, at 0.7 s of CPU for every new visitor.
    "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton",
    "SpareRendererForSitePerProcess",
    # Our list replaces Playwright's, so it repeats those that keep the browser steady and off the network.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades",
    "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
]
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]
_LEAN = ["--in-process-gpu", "--enable-features=NetworkServiceInProcess2"]
_UNWANTED_WHEN_LEAN = ["RenderDocument", "AudioServiceOutOfProcess"]


def installed_chromium() -> str | None:
    """PENTACADE_CHROMIUM if it is set, else a Chromium on the PATH."""
    return os.environ.get("PENTACADE_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def launch(playwright: Playwright, executable: str | None = None, *, lean: bool = False) -> Browser:
    """Starts that executable, or the installed Chromium, or else Playwright's own.

    A `lean` one has fewer processes and reuses its compositor. That saves CPU, but no player's is like it.
    """
    unwanted = _UNWANTED + _UNWANTED_WHEN_LEAN * lean
    flags = [f"--disable-features={','.join(unwanted)}", *_QUIET, *(_LEAN * lean)]
    return playwright.chromium.launch(executable_path=executable or installed_chromium(), args=flags)
