import pytest
from playwright.sync_api import expect

from tests.support.arena import write_agent
from tests.support.browser import KEEP_STATIC_FILES, PHONE, Play, expect_on_screen
from tests.support.jobs import PROMPT_WORKERS
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    agents = tmp_path_factory.mktemp("agents")
    write_agent(agents / "ada.py", game="tictactoe")
    write_agent(agents / "bob.py", "raise KeyError('my secret')", game="tictactoe")
    prelude = KEEP_STATIC_FILES + PROMPT_WORKERS
    with Server(tmp_path_factory.mktemp("server"), agents=agents, prelude=prelude) as started:
        yield started


def test_on_a_phone_a_row_opens_an_agents_history_and_its_replays(visitor, server):
    phone = visitor(server, **PHONE)
    phone.goto("/arena")
    phone.get_by_role("link", name="Ladder").click()
    phone.get_by_role("link", name="bob", exact=True).click()
    expect_on_screen(phone.get_by_role("heading", name="bob"))
    expect(phone.get_by_role("img", name="Rating of each version")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    expect(game := phone.get_by_test_id("ladder-game").first).to_contain_text("loss by a fault against")
    game.click()
    Play(phone).ready()


def test_the_projector_plays_a_knock_out_to_its_winner(visitor, server):
    page = visitor(server)
    page.goto("/ladder/tictactoe?view=projector")
    expect(page.get_by_test_id("ladder-row")).to_have_count(5)
    page.get_by_role("link", name="Knock-out").click()
    expect(page.get_by_test_id("result")).to_contain_text("ada wins by forfeit")
    for shown in (page.locator(".board"), page.get_by_test_id("ladder-row").last):
        expect_on_screen(shown)
    assert "secret" not in page.content()
