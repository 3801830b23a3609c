"""One Chromium and one server for all browser tests. Each test gets visitors of its own."""

from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from scripts.chromium import launch
from tests.support.browser import PHONE, Console, Play, new_visitor
from tests.support.server import PATIENCE, Server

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
    with launch(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def arcade(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("arcade"), prelude=_PATIENT_CLOCK) as server:
        yield server


@pytest.fixture
def console():
    errors = Console()
    yield errors
    assert not errors.unexpected


@pytest.fixture
def visitor(browser, arcade, console):
    """Opens a page as a new visitor. It takes another `server`, and the options of a Playwright context."""
    contexts = []

    def visit(server=arcade, **options):
        contexts.append(new_visitor(browser, server.url, **options))
        console.listen(contexts[-1])
        return contexts[-1].new_page()

    yield visit
    for context in contexts:
        context.close()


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
