"""A gamepad plays, pauses and hands over. The page is given a stand-in, as a test has no real one."""

from playwright.sync_api import expect

from tests.support.endings import ONE_TO_WIN

BUTTONS = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Select", "Start", "L3", "R3", "↑", "↓", "←", "→"]
SET_PAD = """([pressed, axes]) => {
  const buttons = Array.from({length: 17}, (_, index) => ({pressed: index === pressed}));
  navigator.getGamepads = () => [null, {index: 1, buttons, axes}];
  dispatchEvent(new Event("gamepadconnected"));
  return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


def tap(page, *names):
    for name in names:
        page.evaluate(SET_PAD, [BUTTONS.index(name), [0, 0]])
        page.evaluate(SET_PAD, [None, [0, 0]])


def test_a_pad_plays_pauses_hands_over_chooses_cells_and_plays_again(play, page):
    game = play("tetris", agent="random")
    for axes in ([-0.3, 0], [-0.9, 0.1], [-0.5, 0.7], [0, 0]):
        page.evaluate(SET_PAD, [None, axes])
    assert [(key["key"], key["down"]) for key in game.sent("key")] == [("left", True), ("left", False)]

    tap(page, "→", "A", "B", "LB", "X", "Start")
    assert game.pressed() == ["left", "right", "cw", "ccw", "hold", "drop"]
    game.until(lambda frame: frame["status"] == "paused")
    tap(page, "Select")
    expect(game.switch).to_be_checked()

    game = play("tictactoe", ONE_TO_WIN, opponent="person")
    page.mouse.click(5, 300)
    tap(page, "↑", "↑", "↑", "→", "→")
    expect(game.cells.nth(2)).to_be_focused()
    expect(game.cells.nth(2)).to_have_css("outline-style", "solid")
    tap(page, "A")
    expect(game.button("Play again")).to_be_visible()
    tap(page, "Start")
    game.until(lambda frame: frame["position"]["cells"] == "_________")
