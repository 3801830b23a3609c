"""Keys reach the game when they are meant for it, and the page's controls when they are not."""

from playwright.sync_api import expect

from tests.support.browser import Play, expect_on_screen, wait_until

LONE_TILE = {"board": [[0] * 4, [0, 1024, 0, 0], [0] * 4, [0] * 4]}
KEYBOARD_OF_A_NAMED_WINDOW = """Object.defineProperty(navigator, "keyboard", {
  value: window.name ? {getLayoutMap: async () => new Map([["KeyZ", ";"]])} : undefined,
})"""


def test_keys_pressed_while_the_page_loads_are_played_in_order(page):
    held_up = []
    page.route("**/app/rooms", lambda route: held_up.append(route))
    page.goto("/play/2048?seed=1")
    wait_until(page, lambda: held_up)
    game = Play(page)
    game.press("ArrowLeft", "ArrowDown", "ArrowRight")
    held_up[0].continue_()
    expect(game.moves).not_to_have_text("0")
    assert game.pressed() == ["left", "down", "right"]


def test_keys_go_by_their_place_and_not_from_a_field_or_with_a_modifier(play, page):
    game = play("2048", LONE_TILE, agent="expectimax")
    game.button("Agent: parameters").click()
    page.get_by_label("Depth").click()
    game.press("ArrowDown", "KeyA", "KeyM", "Enter")
    assert game.pressed() == []
    expect(game.switch).not_to_be_checked()
    game.press("ArrowUp")
    expect(game.moves).to_have_text("1")

    game.press("Control+ArrowLeft", "Alt+ArrowUp", "Meta+KeyD")
    # The key in the place of A types Q on a French keyboard.
    page.evaluate(
        "document.body.dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyA', key: 'q', bubbles: true}))"
    )
    assert game.pressed() == ["up", "left"]


def test_keys_reach_the_game_after_a_click_on_any_control_and_are_let_go_with_the_focus(play, page):
    game = play("tetris")
    page.get_by_label("Speed").click()
    speed = page.get_by_label("Speed").input_value()
    game.press("ArrowLeft")
    expect(page.get_by_label("Speed")).to_have_value(speed)

    game.button("Light theme").click()
    game.press("Space")
    expect(game.moves).to_have_text("1")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")

    game.button("Rules and controls").click()
    game.press("ArrowRight", "Escape", "Space")
    expect(game.moves).to_have_text("2")
    assert game.pressed() == ["left", "drop", "drop"]

    earlier = len(game.sent("key"))
    page.keyboard.down("ArrowLeft")
    page.keyboard.down("ArrowLeft")
    page.evaluate("dispatchEvent(new Event('blur'))")
    assert [(key["key"], key["down"]) for key in game.sent("key")[earlier:]] == [
        ("left", True),
        ("left", False),
    ]


def test_every_control_works_by_keyboard_alone(play, page):
    game = play("tetris", agent="random")

    def tab_to(control):
        for _ in range(60):
            game.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                expect(control).to_have_css("outline-style", "solid")
                return
        raise AssertionError(f"Tab never reaches {control}")

    tab_to(game.switch)
    game.press("Space")
    expect(game.switch).to_be_checked()
    game.press("Space")
    expect(game.switch).not_to_be_checked()
    tab_to(page.get_by_role("combobox", name="Agent"))
    game.press("Home")
    wait_until(page, lambda: game.room["agent"] == "champion")
    tab_to(page.get_by_label("Speed"))
    game.press("ArrowRight")
    wait_until(page, lambda: game.room["speed"] == 2)
    assert game.pressed() == []

    game.press("KeyZ")
    assert game.pressed() == ["ccw"]


def test_cells_are_played_by_arrows_and_enter_and_read_aloud(play, page):
    game = play("tictactoe", opponent="person")
    game.press("ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter")
    game.until(lambda frame: frame["position"]["cells"] == "X________")
    expect(game.tag).to_have_text("O to move")
    game.press("Enter", "KeyS", "KeyD", "Space")
    game.until(lambda frame: frame["position"]["cells"] == "X___O____")

    expect(page.get_by_role("log")).to_contain_text("O took")
    expect(page.get_by_role("table").get_by_role("cell").nth(4)).to_have_text("O")
    assert game.cells.nth(4).get_attribute("aria-label").endswith("O")
    assert len(game.sent("act")) == 2


def test_keys_and_handling_can_be_changed_and_are_remembered(play, page):
    game = play("tetris")
    game.press("?")
    game.button("Change the key for Hard drop").click()
    game.press("KeyM")
    handling = page.get_by_role("dialog").get_by_role("spinbutton").first
    handling.fill("90")
    handling.blur()
    wait_until(page, lambda: 90 in game.sent("configure")[-1]["preferences"].values())

    page.reload()
    game.ready().press("Space", "KeyM")
    expect(game.moves).not_to_have_text("0")
    assert game.pressed() == ["drop"]
    assert 90 in game.sent("configure")[0]["preferences"].values()
    expect(game.switch).not_to_be_checked()


def test_a_question_mark_opens_help_alone_and_a_taken_shortcut_is_owned_up_to(play, page):
    game = play("tetris")
    game.press("Shift+Slash")
    game.button("Change the key for Right").click()
    game.press("KeyP")
    expect_on_screen(page.get_by_text("P is now Right, and no longer Pause"))
    expect(page.locator("#legend")).not_to_contain_text("Pause")
    expect(page.locator("#help").get_by_text("PPause")).to_have_count(0)
    game.press("Escape")
    assert game.pressed() == []

    game.press("Shift", "Shift+KeyP")
    assert game.pressed() == ["hold", "hold", "right"]


def test_keys_are_shown_as_they_are_printed(visitor):
    page = visitor(locale="fr-FR", script=KEYBOARD_OF_A_NAMED_WINDOW)
    Play.open(page, "tetris")
    turn_left = page.locator("#legend li", has_text="Turn left").locator("kbd")
    expect(turn_left).to_have_text("W")

    # The Z of a German keyboard, which the guess from the language had wrong.
    page.dispatch_event("body", "keydown", {"code": "KeyY", "key": "z"})
    expect(turn_left).to_have_text("Y")

    page.evaluate("window.name = 'tells its layout'")
    page.reload()
    expect(turn_left).to_have_text(";")
