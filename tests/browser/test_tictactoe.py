"""What is special to tic-tac-toe and ultimate in the page."""

from playwright.sync_api import expect

from tests.support.browser import expect_on_screen, next_paint, wait_until
from tests.support.noughts import RULE_SETS, ULTIMATE, ultimate
from tests.support.variants import random_match

SQUARE_COLOURS = """
(canvas) => [0, 1, 2, 3, 4, 5, 6, 7, 8].map((square) => {
  const [x, y] = [square % 3, Math.floor(square / 3)].map((index) => canvas.width * (0.045 + 0.325 * index));
  return canvas.getContext("2d").getImageData(x, y, 1, 1).data.join();
})
"""
PREVIEWS = """
async (moves) => {
  const { preview } = await import("/static/games/ultimate/boards.js");
  return moves.map(([position, action]) => preview(position, action));
}
"""


def square_colours(game):
    """The colour just inside the corner of each of the nine large squares."""
    return game.board.locator("canvas").evaluate(SQUARE_COLOURS)


def changed_squares(game, before):
    return [square for square, colour in enumerate(square_colours(game)) if colour != before[square]]


def test_the_opponent_opens_when_o_goes_first(play):
    game = play("tictactoe", first="O", opponent="hard")
    cells = game.until(lambda frame: frame["moves"] == 1)["position"]["cells"]
    expect(game.cells.nth(cells.index("O"))).to_be_disabled()
    expect(game.cells.nth(cells.index("_"))).to_be_enabled()


def test_a_win_is_struck_through_and_told(animated):
    game = animated("tictactoe", {"cells": "XX_OO____", "player": "X"})
    next_paint(game.page)
    before = square_colours(game)
    game.button("Top right: empty").click()
    expect(game.page.get_by_text("X took top right. X wins, from top left to top right.")).to_be_attached()
    wait_until(game.page, lambda: changed_squares(game, before) == [2, 3, 4, 5, 6, 7, 8])


def test_a_win_on_the_most_boards_says_why_it_is_one(animated):
    state = ultimate("XOXXOOOX_", {8: "XX_OO____"}, board=8, rules="most-boards")
    game = animated("ultimate", ULTIMATE.position(state), opponent="random")
    expect(game.score).to_be_hidden()
    game.mark(74)
    expect_on_screen(game.banner.get_by_text("the most boards win: X has 5 and O has 4"))


def test_pointing_shows_and_tells_where_the_opponent_would_go(play, page):
    game = play(
        "ultimate", ULTIMATE.position(ultimate("O_______C", {4: "O__XX__O_"}, board=4)), opponent="random"
    )
    expect(game.cells.nth(38)).to_be_enabled()
    expect(game.cells.nth(9)).to_be_disabled()
    next_paint(page)
    before = square_colours(game)
    assert before[1:8].count(before[4]) == 1, "only the board in play is lit"

    for action, boards, effect in [
        (38, [2], "Sends O to the top right board"),
        (44, [1, 2, 3, 4, 5, 6, 7], "Sends O to any open board"),
        (41, [5], "Wins this board. Sends O to the right board"),
    ]:
        expect(game.cells.nth(action)).to_be_enabled()
        assert game.cells.nth(action).get_attribute("aria-label").endswith(f"empty. {effect}")
        game.cells.nth(action).hover()
        wait_until(page, lambda boards=boards: changed_squares(game, before) == boards)


def test_the_pages_preview_of_a_move_agrees_with_the_rules(script_page):
    matches = [random_match(ULTIMATE, seed, rules=rules) for rules in RULE_SETS for seed in range(5)]
    moves = [(state, action) for match in matches for state, action in match.history() if action is not None]
    previews = script_page.evaluate(PREVIEWS, [[ULTIMATE.position(state), action] for state, action in moves])
    for (state, action), preview in zip(moves, previews, strict=True):
        after = ULTIMATE.play(state, action)
        boards = sorted({reply // 9 for reply in ULTIMATE.actions(after)})
        assert preview == {"result": after.results[action // 9], "next": boards}
