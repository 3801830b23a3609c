"""Play over a slow, a stalled and a websocket-less network."""

from random import Random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.slow_link import Network, SlowLink
from tests.support.browser import Play, expect_on_screen, wait_until
from tests.support.tabs import Tabs

BAD = Network(round_trip_ms=150, jitter_ms=30, stalled_share=0.03)
ARROWS = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]

# Keeps each scene that the renderer is given, and each sound that it calls for.
_WATCH_BOARD = """async () => {
  const {Board} = await import("/static/board/board.js");
  const show = Board.prototype.show;
  window.seen = {scene: null, sounds: []};
  Board.prototype.show = function (scene, ...rest) {
    const sounds = show.call(this, scene, ...rest);
    if (this.element.dataset.control === "ai") return sounds;
    seen.scene = scene;
    seen.sounds.push(...sounds);
    return sounds;
  };
}"""


@pytest.fixture(scope="module")
def lasting_link(arcade):
    with SlowLink(urlsplit(arcade.url).port, Network()) as link:
        yield link


@pytest.fixture(scope="module")
def tabs(browser, lasting_link):
    with Tabs(browser, lasting_link.url) as beyond_link:
        yield beyond_link


@pytest.fixture(scope="module")
def timed_tabs(browser, lasting_link):
    """A tab keeps the clock that it is given, so these are for no other test."""
    with Tabs(browser, lasting_link.url) as beyond_link:
        yield beyond_link


@pytest.fixture
def link(lasting_link, visitor):
    """It is mended before the visitors leave over it."""
    yield lasting_link
    lasting_link.network = Network()
    lasting_link.is_up.set()


def watched(game):
    game.page.evaluate(_WATCH_BOARD)
    return game


def stop_the_clock(page):
    """From now on the page's time passes only when the test says, however busy the machine is."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)


@pytest.mark.parametrize(
    ("name", "keys"), [("tetris", [*ARROWS, "Space"]), ("snake", ARROWS), ("pacman", ARROWS)]
)
def test_the_same_timed_keys_give_the_same_game_near_and_far(timed_tabs, console, link, name, keys):
    games = []
    for network in Network(), BAD:
        with timed_tabs.visit(console) as page:
            page.clock.install()
            game, rng = Play.open(page, name, seed=3), Random(1)
            stop_the_clock(page)
            link.network = network
            for key in keys * 2:
                page.keyboard.down(key)
                page.clock.run_for(rng.choice([40, 130, 260]))
                page.keyboard.up(key)
            last = game.sent("key")[-1]["seq"]
            frame = game.until(lambda frame, last=last: frame["input"] == last)
            games.append((frame["index"], frame["position"], frame["driver"]))
            link.network = Network()
            page.clock.resume()
    assert games[0][0] >= 2
    assert games[0] == games[1]


def test_tetris_answers_at_once_says_when_the_link_is_poor_and_loses_no_move(page, play, link):
    game = watched(play("tetris", seed=1))
    link.is_up.clear()
    game.press_at_once("ArrowLeft", "Space")
    predicted = page.evaluate("seen.scene")
    assert (predicted["index"], predicted["score"], game.frame["index"]) == (1, 0, 0)
    expect_on_screen(game.banner.get_by_text("The connection is poor"))
    link.is_up.set()
    expect(game.score).not_to_have_text("0")
    expect(game.banner).not_to_contain_text("poor")
    assert game.frame["position"]["rows"] == predicted["position"]["rows"]
    assert page.evaluate("seen.sounds") == ["shift", "lock"]


def test_a_winning_mark_is_shown_at_once_and_its_win_only_when_the_server_says(page, play, link):
    game = watched(play("tictactoe", {"cells": "XX_OO____", "player": "X"}))
    link.is_up.clear()
    game.cells.nth(2).click()
    assert page.evaluate("[seen.scene.position.cells, seen.scene.outcome]") == ["XXXOO____", None]
    link.is_up.set()
    wait_until(page, lambda: page.evaluate("seen.scene.outcome"))
    assert page.evaluate("seen.sounds") == ["X", "won"]


def test_a_race_lane_slides_at_once_and_its_new_tile_comes_from_the_server(page, link):
    page.goto("/race/2048?agent=person&agent=random&seed=1")
    expect(page.locator("#race")).to_have_attribute("data-status", "ready")
    page.evaluate(_WATCH_BOARD)
    link.is_up.clear()
    page.keyboard.press("ArrowDown")
    assert page.evaluate("[seen.scene.index, 'spawn' in seen.scene.effects]") == [1, False]
    link.is_up.set()
    wait_until(page, lambda: page.evaluate("seen.scene.effects.spawn"))
    assert len(page.evaluate("seen.sounds")) == 1


def test_a_burst_of_keys_over_polling_loses_nothing_and_restart_still_works(page, play, link, console):
    keys = ARROWS * 15
    near = play("2048", seed=1).play_keys(*keys)
    console.allow("WebSocket connection")
    link.network = Network(has_websockets=False)
    page.context.clear_cookies()  # Or the first game would be continued.
    game = play("2048", seed=1)
    link.is_up.clear()
    game.press(*keys)
    link.is_up.set()
    expect(game.moves).to_have_text(str(near["moves"]))
    expect(game.score).to_have_text(f"{near['score']:,}")
    assert game.frame == {}, "a websocket got through"
    game.press("r")
    expect(game.moves).to_have_text("0")
