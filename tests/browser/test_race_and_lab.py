import re

from playwright.sync_api import expect

from tests.support.browser import Play, expect_on_screen


def expect_agents_to_move(page):
    expect(page.get_by_test_id("race-moves")).to_have_text(re.compile(r"^[1-9]"))


def test_the_four_snakes_race_and_rematches_are_tallied(page):
    page.goto("/race/snake?seed=3")
    expect(page.locator(".lane h2")).to_have_text(["hamiltonian", "q-learning", "neuroevolution", "n-tuple"])
    for races in (1, 2):
        expect(page.get_by_test_id("lane-score").nth(1)).to_have_text(re.compile(r"^[2-9]|\d\d"))
        page.get_by_role("button", name="Finish").click()
        expect(page.locator("#status")).to_contain_text("won with")
        assert sum(map(int, page.locator("#standings td:last-child").all_inner_texts())) == races
        page.get_by_role("button", name="Rematch").click()
        expect(page.locator("#status")).to_contain_text("Racing")

    page.get_by_label("Board", exact=True).select_option("Tall")
    page.get_by_label("Race without end").check()
    expect(page.get_by_test_id("race-moves")).to_have_text(re.compile(r"^[1-9][\d,]* moves$"))
    board = page.locator(".lane canvas").first.bounding_box()
    assert board["height"] > 1.8 * board["width"]


def test_you_against_the_ai_is_one_click_from_the_game(play, page):
    play("2048")
    page.get_by_role("link", name="You against the AI").click()
    expect(page.locator(".lane h2")).to_have_text(["You", "champion"])
    expect(page.locator("#status")).to_contain_text("Press a key")
    for key in ("ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp") * 3:
        page.keyboard.press(key)
    expect(page.get_by_test_id("lane-score").first).not_to_have_text("0")
    expect_agents_to_move(page)


def test_lanes_are_added_and_removed_by_keyboard_within_their_bounds(page):
    page.goto("/race/2048?agent=random&agent=random")
    add, lanes = page.get_by_role("button", name="Add a lane"), page.locator(".lane h2")
    expect(page.get_by_role("button", name="Remove lane 1")).to_be_disabled()
    add.press("Enter")
    add.press("Enter")
    expect(lanes).to_have_text(["random (1)", "random (2)", "champion (3)", "champion (4)"])
    add.press("Enter")
    expect_on_screen(page.get_by_text("A race has at most 4 lanes."))

    page.get_by_role("button", name="Remove lane 1").press("Enter")
    expect(lanes).to_have_text(["random", "champion (2)", "champion (3)"])
    expect(add).to_be_focused()
    page.reload()
    expect(lanes).to_have_text(["random", "champion (2)", "champion (3)"])


def test_a_fifth_agent_in_the_address_is_refused_and_a_best_run_opens(page):
    page.goto("/race/2048?" + "&".join(["agent=random"] * 5))
    expect_on_screen(page.get_by_text("A race has at most 4 lanes. This line-up has 5."))
    expect(page.locator(".lane")).to_have_count(0)
    page.get_by_role("button", name="Remove lane 5").click()
    expect(page.get_by_test_id("lane-score").first).to_have_text(re.compile("^[1-9]"))
    expect(page.locator("#refusal")).to_be_hidden()

    page.get_by_role("button", name="Finish").click()
    link = page.get_by_role("link", name="Best run").first
    best = link.inner_text().removeprefix("Best run: ")
    link.click()
    run = Play(page).ready()
    run.button("To the end").click()
    expect(run.score).to_have_text(best.replace(",", ""))


def test_a_learner_is_trained_compared_saved_and_raced(page):
    page.goto("/lab")
    page.get_by_role("combobox", name="Learner").select_option("snake q-learning")
    page.get_by_role("combobox", name="Sensors").select_option("basic")
    page.get_by_role("button", name="Train").click()
    page.get_by_role("slider", name="Pace").press("End")
    expect(page.get_by_test_id("lab-score")).to_have_text(re.compile(r"^[12]\d"))
    expect(page.locator("#thinking")).to_contain_text("largest Q")

    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#status")).to_contain_text("Stopped, and kept")
    page.get_by_label("Save as").fill("Zoë")
    page.get_by_role("button", name="Save").click()
    steps = page.get_by_test_id("lab-steps").inner_text()
    page.get_by_role("link", name="race it").click()
    expect(page.locator(".lane h2").first).to_have_text("Zoë")
    expect_agents_to_move(page)

    page.goto("/lab")
    expect(page.get_by_test_id("lab-steps")).to_have_text(steps)
    page.get_by_role("button", name="Train a new one").click()
    runs = page.get_by_test_id("lab-run")
    expect(runs).to_have_count(2)
    expect(runs.last.get_by_role("checkbox", name="q-learning, sensors basic")).to_be_checked()
    runs.last.get_by_role("button", name="Open").click()
    expect(page.get_by_test_id("lab-steps")).to_have_text(steps)
    expect(page.get_by_role("button", name="Continue")).to_be_enabled()

    arena = page.context.new_page()
    arena.goto("/arena")
    arena.get_by_role("combobox", name="Game").select_option("snake")
    arena.get_by_role("combobox", name="Agent 1").select_option("q-learning:weights=Zoë")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Zoë").click()
    assert download.value.suggested_filename == "Zoë.npz"
    page.get_by_role("button", name="Delete Zoë").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_test_id("lab-weights")).to_have_count(0)
    expect_on_screen(arena.get_by_text("The weights “Zoë” are no longer saved"))
