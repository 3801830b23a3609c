"""What every game does on the shared page: by hand, by the AI, by hand again, and to its end."""

import re
from itertools import cycle, islice

import pytest
from playwright.sync_api import expect

from games.registry import MODULES
from tests.support.browser import FAULTS_OF_LAYOUT, PHONE_ON_ITS_SIDE, Play, next_paint, wait_until
from tests.support.endings import LAST_SLIDE

ARROWS = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"]
SHORT_GAMES = {
    "pacman": {"rules": "classroom", "layout": "medium", "ghost_policy": "directional", "ghost_count": 1},
    "tictactoe": {"opponent": "easy"},
    "ultimate": {"opponent": "easy"},
    "tetris": {"height": 12},
    "tetris-versus": {"rounds": 1, "opponent": "greedy:pps=0.5"},
    "2048": {},
    "snake": {"width": 50, "height": 50},
}
KEYS = {
    "pacman": ARROWS,
    "tetris": ["Space"],
    "tetris-versus": ["Space"],
    "2048": ARROWS,
    "snake": ["ArrowUp", "ArrowLeft"],
}
OPEN_CELLS = ".target[aria-disabled=false]"


def play_by_hand(game, name, until, burst=1):
    keys = cycle(KEYS.get(name, []))

    def move():
        if until(game.frame):
            return True
        if name in KEYS:
            game.press(*islice(keys, burst))
        elif game.page.locator(OPEN_CELLS).count():
            index = game.frame["index"]
            game.page.locator(OPEN_CELLS).first.click()
            game.until(lambda frame: frame["index"] > index)
        return False

    wait_until(game.page, move)


def test_every_game_is_played_here():
    assert set(SHORT_GAMES) == set(MODULES)


@pytest.mark.parametrize("name", SHORT_GAMES)
def test_a_game_changes_hands_and_reaches_its_end(visitor, name):
    # A small board keeps a whole game cheap to draw.
    page = visitor(viewport={"width": 900, "height": 540})
    game = Play.open(page, name, seed=3, **SHORT_GAMES[name])
    expect(game.switch).not_to_be_checked()
    expect(game.moves).to_have_text("0")
    expect(game.board).to_have_attribute("data-control", "person")

    def hold_still():
        """A slow machine must not lose a real-time game between two steps of this test."""
        if game.room["realtime"]:
            game.press("p")
            game.until(lambda frame: frame["status"] == "paused")

    if name == "tictactoe":
        game.set_speed(0.5)  # Or the champion could end this short game before it is taken back.
    play_by_hand(game, name, until=lambda frame: frame["moves"] >= 1)
    hold_still()
    handed_over = game.frame["moves"]
    game.switch.click()
    expect(game.switch).to_be_checked()
    expect(game.board).to_have_attribute("data-control", "ai")
    game.until(lambda frame: frame["moves"] > handed_over + (name not in KEYS))

    hold_still()
    game.switch.click()
    expect(game.switch).not_to_be_checked()
    wait_until(page, lambda: not game.room["ai"])
    taken_back = game.frame
    assert taken_back["outcome"] is None
    play_by_hand(game, name, until=lambda frame: frame["moves"] > taken_back["moves"])

    if name not in KEYS:
        game.set_speed(16)
    play_by_hand(game, name, until=lambda frame: frame["status"] == "over", burst=20 if name == "2048" else 1)
    expect(game.button("Play again")).to_be_visible()
    expect(game.moves).to_have_text(str(game.frame["moves"]))
    expect(game.score).to_have_text(str(game.frame["score"]))
    expect(game.score).to_be_visible(visible=len(game.room["players"]) == 1)
    assert game.room["kind"] == "assisted"

    game.button("Play again").click()
    expect(game.moves).to_have_text("0")


@pytest.mark.parametrize("name", MODULES)
def test_a_game_is_played_by_touch_upright_and_on_its_side(phone, name):
    def play_by_touch():
        assert phone.evaluate(FAULTS_OF_LAYOUT) == []
        if name not in KEYS:
            phone.locator(OPEN_CELLS).first.tap()
        elif name.startswith("tetris"):
            game.button("Hard drop").tap()
        else:
            for label in ("Up", "Left"):
                game.button(label).tap()
        expect(game.moves).not_to_have_text("0")

    game = Play.open(phone, name, seed=3)
    play_by_touch()
    game.button("Restart").tap()
    expect(game.moves).to_have_text("0")
    phone.set_viewport_size(PHONE_ON_ITS_SIDE["viewport"])
    next_paint(phone)
    play_by_touch()


def test_a_swipe_fires_before_the_finger_lifts_and_only_once(phone):
    game = Play.open(phone, "2048", {"board": [[0] * 4, [0, 2, 0, 0], [0] * 4, [0] * 4]})
    game.swipe("right", lift=False)
    assert game.until(lambda frame: frame["moves"] == 1)["action"] == "right"
    game.touch("Move", (250, 600))
    game.touch("End")
    assert game.pressed() == ["right"]


def test_a_finger_steers_without_lifting_in_real_time(phone):
    game = Play.open(phone, "snake", width=60, height=60)
    game.touch("Start", (200, 400))
    for point in [(200, 370), (200, 340), (160, 340), (120, 340)]:
        game.touch("Move", point)
    game.touch("End")
    game.until(lambda frame: frame.get("action") == "left")
    assert game.pressed() == ["up", "left"]


def test_the_address_chooses_settings_seed_agent_and_switch(play):
    game = play("snake", width=8, height=6, seed=2**53 - 1, agent="hamiltonian:shortcuts=true", ai=1)
    expect(game.switch).to_be_checked()
    expect(game.page.get_by_label("Agent", exact=True).and_(game.page.locator("select"))).to_have_value(
        "hamiltonian"
    )
    position = game.until(lambda frame: frame["moves"] > 0)["position"]
    assert (position["width"], position["height"], game.room["seed"]) == (8, 6, 2**53 - 1)


def test_a_wrong_address_says_what_is_wrong(page, console):
    console.allow("status of 4")
    for query, cause in [
        ("width=1", "Width should be at least"),
        ("seed=soon", re.compile("seed", re.IGNORECASE)),
        ("agent=<i>nobody</i>", "<i>nobody</i>"),
    ]:
        page.goto(f"/play/snake?{query}")
        expect(page.locator("#banner")).to_contain_text(cause)
        expect(page.get_by_role("link", name="Play a new game")).to_be_visible()
    page.get_by_role("link", name="Play a new game").click()
    Play(page).ready()


def test_restarting_never_asks_and_the_game_is_continued_from_history(play, page):
    game = play("2048")
    position = game.play_keys(*ARROWS)["position"]
    game.press("r")
    expect(game.moves).to_have_text("0")

    page.goto("/history")
    expect(page.get_by_test_id("game-row")).to_contain_text("Unfinished")
    page.get_by_role("link", name="Continue").click()
    assert game.ready().frame["position"] == position
    expect(page).to_have_title("2048 · Pentacade")
    assert game.play_keys(*ARROWS)["moves"] > position["moves"]
    assert game.room["kind"] == "human"


def test_after_a_position_link_play_again_is_a_ranked_game_and_the_position_is_on_offer(play, page):
    game = play("2048", LAST_SLIDE)
    game.press("ArrowLeft")
    game.button("Same position again (unranked)").click()
    expect(game.moves).to_have_text("0")
    expect(game.score).to_have_text("5000")
    expect(page.locator("#stats")).to_contain_text("Unranked")

    game.press("ArrowLeft")
    game.button("Play again").click()
    expect(game.score).to_have_text("0")
    expect(page.locator("#stats")).not_to_contain_text("Unranked")


def test_settings_are_checked_and_remembered(play, page):
    game = play("snake")
    game.button("Settings").click()
    page.get_by_label("Width").fill("7")
    page.get_by_label("Start length").fill("9")
    game.button("Start").click()
    expect(page.locator(".form-row .error")).to_contain_text(re.compile("length", re.IGNORECASE))
    assert game.frame["position"]["width"] == 20

    page.get_by_label("Start length").fill("2")
    game.button("Start").click()
    game.until(lambda frame: frame["position"]["width"] == 7)
    page.goto("/history")
    assert play("snake").frame["position"]["width"] == 7


def test_a_real_time_game_never_starts_or_runs_on_by_surprise(play, page):
    game = play("tetris", agent="random")
    expect(game.banner).to_contain_text("to start")
    game.press("Space")
    game.until(lambda frame: frame["status"] == "running" and frame["moves"] == 1)

    page.evaluate(
        """Object.defineProperty(document, "hidden", {value: true, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
        delete document.hidden;"""
    )
    expect(game.banner).to_contain_text("Paused")
    game.press("ArrowLeft")
    game.until(lambda frame: frame["status"] == "running")
    game.button("Rules and controls").click()
    game.until(lambda frame: frame["status"] == "paused")

    game.press("Escape", "m", "m")
    expect(page.locator(".countdown")).to_be_visible()
    game.until(lambda frame: frame["status"] == "running")
