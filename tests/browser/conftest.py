"""One Chromium and one server for all browser tests. Each test gets visitors of its own."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from scripts.chromium import launch
from tests.support.browser import KEEP_STATIC_FILES, PHONE, WITH_MOTION, Console, Play, new_visitor
from tests.support.jobs import PROMPT_WORKERS
from tests.support.server import PATIENCE, Server
from tests.support.tabs import Tabs

# On a busy machine a page can be late through no fault of the network, and its game would wait for it.
_PATIENT_CLOCK = f"from games.engine import page_clock; page_clock.WINDOW_TICKS = {PATIENCE * 1000}"


def pytest_collection_modifyitems(items):
    """Playwright keeps an event loop running in this thread, which other tests must not meet."""
    items.sort(key=lambda item: Path(__file__).parent in item.path.parents)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    with launch(playwright, lean=True) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def arcade(tmp_path_factory):
    prelude = "\n".join([_PATIENT_CLOCK, KEEP_STATIC_FILES, PROMPT_WORKERS])
    with Server(tmp_path_factory.mktemp("arcade"), prelude=prelude) as server:
        yield server


@pytest.fixture(scope="session")
def tabs(browser, arcade):
    with Tabs(browser, arcade.url) as on_arcade:
        yield on_arcade


@pytest.fixture
def console():
    with Console() as errors:
        yield errors


@pytest.fixture
def visitor(browser, tabs, console):
    """Opens a page as a new visitor. It takes another `server`, and the options of `Tabs.visit`."""
    with ExitStack() as visits:

        def visit(server=None, **options):
            if not server:
                return visits.enter_context(tabs.visit(console, **options))
            context = visits.enter_context(new_visitor(browser, server.url, **options))
            visits.enter_context(console.listening(context))
            return context.new_page()

        yield visit


@pytest.fixture(scope="session")
def script_page(tabs):
    """A page that all tests share, in which to import modules and draw on canvases of one's own."""
    with Console() as console, tabs.visit(console, **WITH_MOTION) as page:
        page.goto("/scores")
        yield page


@pytest.fixture
def page(visitor):
    return visitor()


@pytest.fixture
def phone(visitor):
    return visitor(**PHONE)


@pytest.fixture
def play(page):
    """`play(game, position=None, **query)` opens a game on a laptop."""
    return partial(Play.open, page)


@pytest.fixture
def animated(visitor):
    """Like `play`, with every animation."""
    return partial(Play.open, visitor(**WITH_MOTION))
