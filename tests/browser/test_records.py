"""Nothing is lost: resuming, history, replays, high scores and watching."""

import json
import re
import socket

import pytest
from playwright.sync_api import expect

from tests.support.browser import Play, expect_on_screen, wait_until
from tests.support.endings import LAST_SLIDE
from tests.support.server import Server

FIRST_KEYS = ("ArrowLeft", "ArrowDown", "ArrowRight")


def crash_a_snake(page, **query):
    game = Play.open(page, "snake", height=4, **query)
    game.press("ArrowUp")
    expect(game.button("Play again")).to_be_visible()
    return game


def test_a_reload_or_a_later_visit_resumes_by_hand_and_a_second_tab_does_not(play, page):
    game = play("2048")
    position = game.play_keys(*FIRST_KEYS)["position"]
    page.reload()
    assert game.ready().frame["position"] == position
    assert Play.open(page.context.new_page(), "2048").frame["moves"] == 0

    game.switch.click()
    game.until(lambda frame: frame["moves"] > position["moves"])
    room = game.room["id"]
    page.reload()
    wait_until(page, lambda: game.room and not game.room["ai"])
    page.goto("/history")
    assert play("2048").room["id"] == room
    expect(page.locator("#toasts")).to_contain_text("Welcome back")


def test_a_dropped_connection_comes_back_paused_and_plays_no_stale_key(play, page, console):
    console.allow("ERR_INTERNET_DISCONNECTED|WebSocket")
    game = play("tetris")
    game.press("Space")
    expect(game.moves).to_have_text("1")
    page.context.set_offline(True)
    page.evaluate("heard.socket.close()")
    expect(game.banner).to_contain_text("Reconnecting")
    game.press("Space")
    page.context.set_offline(False)
    expect(game.banner).to_contain_text("Paused")
    expect(game.moves).to_have_text("1")


def test_an_open_page_outlives_a_killed_server(visitor, console, tmp_path):
    console.allow("ERR_CONNECTION|WebSocket")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with Server(tmp_path, "--port", port) as server:
        game = Play.open(visitor(server), "2048", LAST_SLIDE)
        game.press("ArrowLeft")
        expect(game.banner).to_contain_text("Game over")
        server.process.kill()
        server.stop()
        expect(game.banner).to_contain_text("Reconnecting")
        server.start()
        game.button("Play again").click()
        expect(game.moves).to_have_text("0")
        game.page.goto("/history")
        expect(game.page.get_by_role("row")).to_have_count(2)


def test_a_finished_game_is_listed_replayed_downloaded_and_uploaded(page, visitor, tmp_path):
    page.goto("/history")
    expect(page.get_by_text("No games yet")).to_be_visible()
    last = crash_a_snake(page, width=6).frame
    page.goto("/history")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the replay").click()
    download.value.save_as(tmp_path / "game.json")

    page.get_by_role("table").get_by_role("link", name="Snake", exact=True).click()
    replay = Play(page).ready()
    expect(replay.moves).to_have_text("0")
    replay.button("Play").click()
    assert replay.until(lambda frame: frame["status"] == "over")["position"] == last["position"]

    stranger = visitor()
    stranger.goto("/history")
    with stranger.expect_file_chooser() as chooser:
        stranger.get_by_role("button", name="Open a replay file").click()
    chooser.value.set_files(tmp_path / "game.json")
    uploaded = Play(stranger).ready()
    uploaded.button("To the end").click()
    assert uploaded.until(lambda frame: frame["status"] == "over")["position"] == last["position"]


def test_a_damaged_or_newer_replay_says_so(play, page, console):
    console.allow("status of 4")
    game = play("2048", LAST_SLIDE)
    game.press("ArrowLeft")
    text = page.request.get(f"/app/replays/{wait_until(page, lambda: game.room['replay'])}").text()
    page.goto("/history")
    for content, cause in [(text[:40], "damaged"), (json.dumps(json.loads(text) | {"version": 99}), "newer")]:
        file = {"name": "<b>.json", "mimeType": "application/json", "buffer": content.encode()}
        page.locator("#replay-file").set_input_files(file)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"<b>.json.*{cause}"))


@pytest.mark.parametrize(("nickname", "width"), [("<b>Zoë</b>", 7), ("=1+1", 9)])
def test_a_nickname_stays_text_and_scores_go_to_their_own_lists(page, nickname, width):
    game = crash_a_snake(page, width=width)
    game.banner.get_by_label("Nickname").fill(nickname)
    game.press("Enter")
    expect(game.banner).to_contain_text("Saved")
    crash_a_snake(page, width=width, seed=1)

    page.goto("/scores?game=snake")
    table = page.locator(".rankings", has_text=f"Width {width}")
    expect(table.locator("h2")).not_to_contain_text("Start length")
    for kind in ("Human", "Assisted"):
        expect(table.get_by_role("list", name=kind).locator("bdi")).to_have_text([nickname])
    expect(table.locator(".ai")).to_contain_text("Nobody yet")
    expect(page.get_by_role("main").get_by_label("Nickname")).to_have_value(nickname)
    page.goto("/history")
    expect(page.locator("bdi")).to_have_text(["You"] * 2)

    page.get_by_role("link", name="High scores").click()
    expect(page).to_have_url("/scores?game=snake")
    page.get_by_role("main").get_by_role("button", name="Clear").click()
    expect(table.locator("bdi")).to_have_text(["Anonymous"] * 2)


def test_a_score_opens_its_own_line(page):
    game = crash_a_snake(page, width=11)
    game.button("To the start").click()
    expect(game.moves).to_have_text("0")
    game.press("ArrowDown")
    line = game.until(lambda frame: frame["status"] == "over")["line"]
    page.goto("/scores?game=snake")
    page.locator(".rankings", has_text="Width 11").get_by_role("list", name="Assisted").get_by_role(
        "link"
    ).click()
    assert game.ready().frame["line"] == line != 0


def test_a_game_is_deleted_after_a_question_and_its_open_page_says_so(play, page):
    game = play("2048")
    game.play_keys(*FIRST_KEYS)
    history = page.context.new_page()
    history.goto("/history")
    rows = history.get_by_test_id("game-row")
    for answer, left in (("Keep it", 1), ("Delete", 0)):
        rows.get_by_role("button", name="Delete").click()
        history.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(rows).to_have_count(left)
    history.reload()
    expect(history.get_by_text("No games yet")).to_be_visible()
    expect_on_screen(game.banner.get_by_text("This game was deleted"))


def test_a_watcher_follows_live_and_controls_nothing(play, visitor):
    game = play("2048", seed=1)
    watcher = Play.visit(visitor(), f"/watch/{game.room['id']}")
    expect(game.page.locator("#stats")).to_contain_text("1 watching")
    watcher.press("ArrowUp", "m", "p", "r", ".")
    expect(watcher.switch).to_be_disabled()
    expect(watcher.button("Restart")).to_be_hidden()
    assert watcher.page.evaluate("heard.sent") == []

    position = game.play_keys(*FIRST_KEYS)["position"]
    expect(watcher.moves).to_have_text(str(position["moves"]))
    assert watcher.frame["position"] == position
    game.page.goto("/history")
    expect(watcher.banner).to_contain_text("stepped away")
