"""The lobby, the preferences, the error pages, and accessibility everywhere."""

import os
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support.axe import assert_accessible, serious_faults
from tests.support.browser import KEEP_STATIC_FILES, PHONE, WITH_MOTION, Play, expect_on_screen, wait_until
from tests.support.endings import LAST_SLIDE
from tests.support.server import Server

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { notes += 1; start.call(this, when); };
"""
SHARED_ADDRESS = "http://192.0.2.7:8000/"
# The server still listens on loopback alone, and nothing opens this address.
ON_A_NETWORK = f"server.launch.shared_urls = lambda config: [{SHARED_ADDRESS!r}]"
NEVER_COMPILES = "from server.agents.compiler import Compiler; Compiler._schedule = lambda self: None"


@pytest.fixture(scope="module")
def new_arcade(tmp_path_factory):
    """It is shared on a network, and its champions are still to be compiled."""
    folder = tmp_path_factory.mktemp("new")
    prelude = "\n".join([KEEP_STATIC_FILES, ON_A_NETWORK, NEVER_COMPILES])
    with Server(
        folder, prelude=prelude, env=os.environ | {"PENTACADE_CACHE": str(folder / "empty")}
    ) as server:
        yield server


def test_the_lobby_shows_five_live_games_and_one_click_reaches_each(page):
    page.goto("/")
    expect(page.locator(".cabinet canvas")).to_have_count(5)
    for figure in page.locator(".cabinet .figure").all():
        expect(figure).to_have_text(re.compile("[1-9]"))

    page.get_by_role("link", name="Watch the AI play Snake").click()
    expect(Play(page).switch).to_be_checked()
    page.go_back()
    page.get_by_role("link", name="Play 2048", exact=True).click()
    expect(Play(page).ready().switch).not_to_be_checked()


def test_on_a_network_the_lobby_and_shared_links_give_its_address(visitor, new_arcade):
    page = visitor(new_arcade)
    page.goto("/")
    expect(page.get_by_role("link", name=SHARED_ADDRESS)).to_be_visible()
    assert page.get_by_role("img", name="QR code").evaluate("image => image.naturalWidth") > 0
    Play.open(page, "tictactoe", opponent="friend")
    link = page.get_by_label("Invitation link").input_value()
    assert link.startswith(f"{SHARED_ADDRESS}play/tictactoe?invite=")


def test_a_stand_in_is_named_while_the_champion_compiles(visitor, new_arcade):
    standing_in = re.compile("is standing in while champion gets ready")
    page = visitor(new_arcade)
    game = Play.open(page, "tetris", ai=1)
    expect_on_screen(game.banner.get_by_text(standing_in))
    stand_in = game.frame["stand_ins"][0]
    expect(game.tag).to_have_text(f"AI · {stand_in}")
    expect(page.locator("#thinking-title")).to_contain_text(stand_in)

    page.goto("/")
    expect(page.locator(".cabinet", has_text="Pac-Man")).to_contain_text(standing_in)


def test_a_missing_page_looks_like_the_rest(page, console):
    console.allow("status of 404")
    for address in ("/play/<b>chess</b>", "/watch/nowhere", "/replay/nothing"):
        assert page.goto(address).status == 404
        expect(page.get_by_role("heading", level=1)).to_have_text("Nothing here")
        expect(page.get_by_role("navigation")).to_contain_text("Tetris")
        expect(page.locator("main b")).to_have_count(0)


def test_the_menu_reaches_every_page_on_a_phone(phone):
    phone.goto("/history")
    phone.get_by_role("button", name="Menu").tap()
    phone.get_by_role("navigation", name="Site").get_by_role("link", name="History").tap()
    phone.get_by_role("link", name="High scores").tap()
    expect(phone.get_by_role("heading", level=1)).to_have_text("High scores")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_look_changes_at_once_and_is_remembered(visitor):
    page = visitor(**WITH_MOTION)
    game = Play.open(page, "tetris", seed=1)
    game.button("Preferences").click()
    page.get_by_label("Reduced motion").check()
    expect(page.locator("html")).to_have_attribute("data-reduced-motion", "")
    plain = game.picture()
    page.get_by_label("Colour-blind").check()
    patterned = wait_until(page, lambda: (picture := game.picture()) != plain and picture)
    game.press("Escape")
    game.button("Light theme").click()
    wait_until(page, lambda: game.picture() != patterned)

    page.goto("/scores")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    game.button("Preferences").click()
    expect(page.get_by_label("Reduced motion")).to_be_checked()
    expect(page.get_by_label("Colour-blind")).to_be_checked()


def test_sound_is_off_when_muted_and_in_turbo(visitor):
    page = visitor(script=COUNT_NOTES)
    play = partial(Play.open, page)
    game = play("2048", LAST_SLIDE)
    game.press("ArrowLeft")
    wait_until(page, lambda: page.evaluate("notes"))

    game = play("2048", agent="random")
    game.set_speed("turbo")
    game.switch.click()
    expect(game.banner).to_contain_text("Game over")
    assert page.evaluate("notes") == 0

    game.button("Sound").click()
    game = play("2048", LAST_SLIDE)
    game.press("ArrowLeft")
    expect(game.banner).to_contain_text("Game over")
    assert page.evaluate("notes") == 0


def test_the_arcade_works_where_storage_is_blocked(visitor):
    page = visitor(script="Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})")
    game = Play.open(page, "2048", LAST_SLIDE)
    game.button("Light theme").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    game.press("ArrowLeft")
    expect(game.moves).to_have_text("1")


@pytest.mark.parametrize("address", ["/", "/race/snake", "/lab", "/arena"])
def test_axe_finds_nothing_serious_on_a_page(page, address):
    page.goto(address, wait_until="networkidle")
    assert_accessible(page)


def test_axe_passes_the_error_page_and_would_see_a_fault_in_one_theme(page, console):
    console.allow("status of 404")
    page.goto("/nowhere")
    assert_accessible(page)
    page.locator("h1").evaluate("heading => heading.style.color = '#ddd'")
    assert serious_faults(page) == ["light: color-contrast: h1"]


def test_axe_finds_nothing_serious_in_the_dialogs_or_on_a_phone(visitor):
    page = visitor(**PHONE)
    game = Play.open(page, "tetris", agent="greedy")
    for name in ("Settings", "Rules and controls", "Preferences"):
        if name == "Preferences":
            game.button("Menu").tap()
        game.button(name).tap()
        expect(page.get_by_role("dialog")).to_be_visible()
        assert_accessible(page)
        game.press("Escape")
    assert_accessible(page)
    page.get_by_role("button", name="Agent and thinking").tap()
    game.button("Agent: parameters").tap()
    assert_accessible(page)


def test_axe_finds_nothing_serious_after_a_game(page):
    game = Play.open(page, "snake", width=5, height=5)
    game.press("ArrowUp")
    game.banner.get_by_role("button", name="Review").click()
    expect(page.get_by_role("img", name="Chance of eating")).to_be_visible()
    assert_accessible(page)
    room = game.room
    for address in ("/history", "/scores?game=snake", f"/replay/{room['replay']}", f"/watch/{room['id']}"):
        page.goto(address, wait_until="networkidle")
        assert_accessible(page)
