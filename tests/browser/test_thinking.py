"""The agent's reasoning, on the board and in the panel, and the choice of agent."""

import re

import pytest
from playwright.sync_api import expect

from games.registry import MODULES
from tests.support.axe import assert_accessible
from tests.support.browser import KEEP_STATIC_FILES, Console, Play, expect_on_screen, next_paint, wait_until
from tests.support.jobs import NO_LADDER
from tests.support.server import Server

OWN_AGENT = '''
from pentacade import Agent, Candidate, Decision, Insight, param

class Mine(Agent):
    """Takes <u>the first</u> move."""

    game = "2048"
    boldness: int = param(2, low=1, high=5, help="How bold it is")

    def decide(self, turn):
        {first_line}
        print("<b>move</b>", turn.state.moves)
        candidates = [Candidate(action, -place, risk=0.25) for place, action in enumerate(turn.actions)]
        why = f"<img src=x> {word} {{self.boldness}}"
        insight = Insight(candidates=candidates, why=why, features={{"holes": -3}}, network=[[1, 0], [0.5]])
        return Decision(turn.actions[0], insight)
'''


@pytest.fixture(scope="module", params=MODULES)
def hinted(request, tabs):
    with Console() as console, tabs.visit(console) as page:
        game = Play.open(page, request.param, seed=1)
        game.button("Hint").click()
        expect(page.locator(".why")).not_to_be_empty()
        yield game


def test_axe_finds_nothing_serious_in_a_game(hinted):
    assert_accessible(hinted.page)


def test_a_hint_is_listed_and_drawn_on_a_page_that_fits_a_laptop(hinted):
    game, page = hinted, hinted.page
    insight = game.until(lambda frame: frame.get("thought"))["thought"]["insight"]
    expect(page.locator(".why")).to_have_text(insight["why"])
    expect(page.get_by_role("list", name="Moves weighed").locator("li").first).to_contain_text("chosen")
    expect(page.locator(".thinking")).to_contain_text(re.compile(r"\d ms"))
    expect(game.moves).to_have_text("0")

    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert game.board.bounding_box()["height"] > 450
    expect(page.locator("#rule")).to_have_text(re.compile(r"\w{3,}"))
    expect(page.get_by_role("list", name="Keys")).to_be_in_viewport(ratio=1)

    next_paint(page)
    with_overlay = game.picture()
    page.get_by_label("Overlay").uncheck()
    wait_until(page, lambda: game.picture() != with_overlay)
    page.get_by_label("Overlay").check()
    wait_until(page, lambda: game.picture() == with_overlay)


def test_the_move_marked_as_chosen_is_the_one_played(play, page):
    game = play("2048", seed=1, agent="expectimax", ai=1)
    game.press("p")
    before = game.until(
        lambda frame: frame["status"] == "paused" and (frame["thought"] or {}).get("index") == frame["index"]
    )
    expect(page.locator(".tree")).to_be_visible()
    chosen = page.locator(".chosen .bar-name").inner_text()
    game.button("One move forward").click()
    assert game.until(lambda frame: frame["index"] == before["index"] + 1)["action"] == chosen


def test_the_panel_keeps_step_with_a_quick_agent(play, page):
    game = play("2048", seed=1, agent="expectimax:depth=1")
    page.evaluate(
        """heard.pairs = [];
        (function look() {
          const named = document.querySelector(".chosen .bar-name")?.textContent;
          if (heard.frame.thought) heard.pairs.push([heard.frame.thought.action, named]);
          requestAnimationFrame(look);
        })()"""
    )
    game.set_speed(4)
    game.switch.click()
    game.until(lambda frame: frame["moves"] > 20)
    on_board, in_panel = zip(*page.evaluate("heard.pairs"), strict=True)
    assert on_board == in_panel


@pytest.mark.parametrize(("agent", "word"), [("alphabeta", "pruned"), ("mcts", "visits")])
def test_a_paused_search_shows_its_tree(play, page, agent, word):
    game = play("ultimate", agent=agent, opponent="person", ai=1)
    game.until(lambda frame: frame["moves"] == 1)
    expect(page.locator(".tree")).to_be_hidden()
    game.button("One move back").click()
    expect(page.locator(".tree")).to_contain_text(word)


def test_parameters_change_while_the_agent_plays(play, page):
    game = play("2048", agent="expectimax:depth=2", ai=1)
    expect(page.locator(".thinking")).to_contain_text("depth 2")
    game.button("Agent: how it works").click()
    expect(page.locator(".picker-more:visible")).to_have_text(re.compile(r"\w+ \w+"))
    game.button("Agent: parameters").click()
    depth = page.get_by_label("Depth")

    depth.fill("99")
    depth.blur()
    assert not game.sent("agent")
    depth.fill("1")
    depth.blur()
    expect(page.locator(".thinking")).to_contain_text("depth 1")
    page.get_by_role("combobox", name="Agent").select_option("random")
    expect(game.tag).to_have_text("AI · random")


def test_a_users_agent_is_listed_shown_reloaded_and_survived(visitor, tmp_path):
    folder = tmp_path / "agents"
    folder.mkdir()
    (folder / "mine.py").write_text(OWN_AGENT.format(first_line="", word="first"))
    with Server(tmp_path, agents=folder, prelude=KEEP_STATIC_FILES + NO_LADDER) as server:
        page = visitor(server)
        game = Play.open(page, "2048")
        yours = page.locator("optgroup[label='Your agents'] option")
        page.get_by_role("combobox", name="Agent").select_option(yours.get_attribute("value"))
        game.button("Agent: how it works").click()
        expect(page.locator(".picker-more:visible")).to_have_text("Takes <u>the first</u> move.")
        game.set_speed(0.25)
        game.switch.click()
        expect(page.locator(".why")).to_have_text("<img src=x> first 2")
        expect(page.locator(".chosen")).to_contain_text("25% risk")
        printed = page.get_by_test_id("printed").locator("li")
        expect(printed).to_contain_text(["Move 1 · mine<b>move</b> 0", "Move 2 · mine<b>move</b> 1"])
        expect(page.get_by_role("list", name="Features")).to_contain_text("Holes")
        expect(page.get_by_role("img", name="The network's activations")).to_be_attached()

        (folder / "mine.py").write_text(OWN_AGENT.format(first_line="", word="second"))
        (folder / "other.py").write_text(OWN_AGENT.format(first_line="", word="other"))
        expect(page.locator(".why")).to_contain_text("second")
        expect(yours).to_have_count(2)

        (folder / "mine.py").write_text(OWN_AGENT.format(first_line="1 / 0", word="third"))
        expect(page.locator("#notice")).to_contain_text("ZeroDivisionError")
        expect(game.switch).not_to_be_checked()
        moves = game.frame["moves"]
        game.press("ArrowRight", "ArrowDown", "ArrowLeft")
        game.until(lambda frame: frame["moves"] > moves)

        # In a race a crash is a fault, and the pickers there and in the arena follow the folder.
        arena = page.context.new_page()
        arena.goto("/arena")
        arena.get_by_label("Game", exact=True).select_option("2048")
        page.goto("/race/2048?agent=mine&agent=mine")
        expect(page.locator("#status")).to_have_text("No result. mine (1) failed. mine (2) failed.")
        expect_on_screen(page.get_by_role("alert").filter(has_text="ZeroDivisionError").first)
        page.get_by_label("Lane 2", exact=True).select_option("random")
        expect(page.get_by_test_id("lane-score").nth(1)).not_to_have_text("0")
        page.get_by_role("button", name="Finish").click()
        expect(page.locator("#status")).to_have_text(re.compile(r"random won with \d+\. mine failed\."))
        (folder / "other.py").write_text("def (")
        for each, label in ((page, "Lane 1"), (arena, "Agent 1")):
            expect(each.get_by_label(label, exact=True)).to_contain_text("other (does not load)")

        race = page.url
        page.get_by_label("Lane 1", exact=True).select_option("other")
        page.get_by_role("button", name="Rematch").click()
        expect_on_screen(page.get_by_text("No new race has started"))
        expect(page.locator("#standings td:last-child")).to_have_text(["1", "0"])
        assert page.url == race
        arena.close()
        page.close()
