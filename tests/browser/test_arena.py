import json

from playwright.sync_api import expect

from tests.support.browser import Play, expect_on_screen


def order(page, game, agents, games, round_robin=False):
    page.goto("/arena")
    page.get_by_label("Game", exact=True).select_option(game)
    for number, agent in enumerate(agents, start=1):
        if number > 2:
            page.get_by_role("button", name="Add an agent").click()
        page.get_by_label(f"Agent {number}", exact=True).select_option(agent)
    if round_robin:
        page.get_by_label("Round robin").check()
    page.get_by_label("Games", exact=True).fill(str(games))
    page.get_by_role("button", name="Start").click()


def test_a_run_ends_with_a_verdict_plots_and_files(page):
    order(page, "tictactoe", ["hard", "random", "easy"], 30)
    expect(page.get_by_text("Finished.")).to_be_visible()
    expect(page.get_by_test_id("count")).to_have_text("90 of 90 games")
    report = page.get_by_test_id("report")
    expect(report).to_contain_text("hard is better than random")
    expect(report).to_contain_text("may be only noise")
    expect(report.locator("svg rect").first).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    results = json.loads(download.value.path().read_text())
    assert [agent["agent"] for agent in results["agents"]] == ["hard", "random", "easy"]

    expect(page.get_by_test_id("arena-run")).to_contain_text("hard, random, easy")
    expect(page.get_by_test_id("arena-game")).to_have_count(30)
    page.get_by_test_id("arena-game").first.get_by_role("link", name="Watch").click()
    assert Play(page).ready().frame["length"] == results["agents"][0]["games"][0]["moves"]


def test_a_faulty_maze_is_refused_with_its_line_and_column(page, console):
    page.goto("/arena")
    page.get_by_label("Game", exact=True).select_option("pacman")
    page.get_by_text("Settings and seed").click()
    maze = {"name": "mine.lay", "mimeType": "text/plain", "buffer": b"%%%%\n%P?%\n%%%%\n"}
    page.get_by_label("Your own layout file").set_input_files(maze)
    expect(page.locator("#chosen-file")).to_contain_text("mine.lay")
    console.allow("400")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#refusal")).to_contain_text("line 2, column 3")


def test_on_a_phone_a_run_survives_a_reload_and_time_offline_and_can_be_cancelled(phone, console):
    order(phone, "ultimate", ["random", "mcts"], 1000, round_robin=True)
    expect(phone.get_by_test_id("report")).to_contain_text("of 1000 games")
    phone.reload()
    expect(phone.get_by_label("Agent 2", exact=True)).to_have_value("mcts")
    expect_on_screen(phone.get_by_test_id("count"))

    console.allow("ERR_INTERNET_DISCONNECTED")
    phone.context.set_offline(True)
    expect(phone.get_by_text("The run is kept")).to_be_visible()
    phone.context.set_offline(False)
    assert "?run=" in phone.url
    phone.get_by_role("button", name="Cancel").click()
    expect(phone.get_by_role("link", name="CSV")).to_be_visible()
    expect(phone.get_by_text("Cancelled.")).to_be_visible()
    expect(phone.get_by_role("button", name="Start")).to_be_enabled()
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
