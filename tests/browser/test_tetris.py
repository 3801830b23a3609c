"""What is special to Tetris in the page: held keys, an agent's keys, effects and patterns."""

from games.tetris.driver import Handling
from games.tetris.pieces import SHAPES
from tests.support.browser import wait_until
from tests.support.tetris import DOUBLE_CELLS, DOUBLE_SLOT, RULES, guideline, step

# Shows scenes to a renderer of its own, and draws at a chosen moment.
DRAW = """async ([scenes, milliseconds, look]) => {
  const {default: game} = await import("/static/games/tetris/index.js");
  const {currentLook} = await import("/static/ui/theme.js");
  const renderer = game.createRenderer();
  const {changeBetween} = await import("/static/board/change.js");
  const sounds = scenes.flatMap((scene, at) => renderer.show(scene, changeBetween(scenes[at - 1], scene), 0));
  const [width, height] = [344, 452];
  const context = new OffscreenCanvas(width, height).getContext("2d");
  const words = [];
  context.fillText = (text) => words.push(text);
  const surface = {context, width, height, pixelRatio: 1, now: milliseconds, ...currentLook(), ...look};
  const moving = renderer.draw(surface);
  const colourAt = (point) => {
    const {x, y} = renderer.locate(point, width, height);
    return [...context.getImageData(x, y, 1, 1).data].join();
  };
  const floor = [0, 1, 2, 3, 4, 5, 6].map((x) => colourAt([x, 0]));
  return {sounds, words, moving, floor, known: sounds.every((name) => name in game.sounds)};
}"""


def scene(state, index=0, **more):
    return {"position": RULES.position(state), "index": index, "pace": 400, "outcome": None, **more}


def pose(frame):
    return (frame.get("view") or {}).get("pose") or {}


def test_a_held_key_slides_to_the_wall_and_survives_a_tap_of_the_other(play):
    game = play("tetris", RULES.position(guideline()))
    game.page.keyboard.down("ArrowLeft")
    game.until(lambda frame: pose(frame).get("x") == 0)
    game.page.keyboard.down("ArrowRight")
    game.until(lambda frame: pose(frame).get("x") == 7)
    game.page.keyboard.up("ArrowRight")
    game.until(lambda frame: pose(frame).get("x") == 0)


def test_a_burst_of_keys_is_played_in_order(animated):
    game = animated("tetris", RULES.position(guideline(piece="I", queue="TOO")))
    game.press("ArrowUp", "Space", "KeyC", "Space", "KeyC", "KeyZ", "KeyZ", "Space")
    position = game.until(lambda frame: frame["moves"] == 5)["position"]
    assert position["rows"] == ["...TTT....", "....T.....", *["....OO...."] * 2, *[".....I...."] * 4]


def test_the_ai_takes_over_in_mid_fall_and_shows_its_keys(play):
    game = play("tetris", RULES.position(guideline(DOUBLE_SLOT, hold_used=True)), agent="dellacherie")
    game.set_speed(0.25)
    game.press("ArrowDown", "ArrowDown", "ArrowDown")
    game.until(lambda frame: pose(frame).get("y", 99) <= 15)
    game.page.evaluate(
        "heard.socket.addEventListener('message', () => (heard.keys ??= heard.frame.view?.keys))"
    )
    game.switch.click()
    assert wait_until(game.page, lambda: game.page.evaluate("heard.keys"))[-1] == "drop"
    assert game.until(lambda frame: frame["moves"] >= 1)["position"]["lines"] == 2


def test_a_person_can_play_research_rules(play):
    game = play("tetris", rules="research", height=4, seed=1)
    game.press("ArrowUp", "ArrowDown")
    assert game.until(lambda frame: frame["moves"] == 1)["position"]["rows"]


def test_a_t_spin_is_called_out_and_then_the_picture_rests(script_page):
    before = guideline(DOUBLE_SLOT, back_to_back=True)
    action = RULES.legal_action(before, {"cells": DOUBLE_CELLS})
    after = step(before, action)
    move = {"action": RULES.action_to_json(action), "effects": RULES.effects(before, action, after)}
    scenes = [scene(before), scene(after, 1, **move)]

    during = script_page.evaluate(DRAW, [scenes, 50, {}])
    assert during["words"] == ["T-SPIN DOUBLE", "back to back", "+1,818"]
    assert (during["sounds"], during["known"], during["moving"]) == (["clear", "spin"], True, True)
    settled = script_page.evaluate(DRAW, [scenes, 2000, {}])
    assert (settled["words"], settled["moving"]) == ([], False)
    assert (
        script_page.evaluate(DRAW, [scenes, 50, {"reducedMotion": True}])["floor"]
        == settled["floor"]
        != during["floor"]
    )
    assert script_page.evaluate(DRAW, [[scenes[0], scenes[1] | {"index": 9}], 50, {}])["words"] == []


def test_colour_blind_blocks_are_all_different_and_not_the_usual_ones(script_page):
    scenes = [scene(guideline(["IJLOSTZ..."]))]
    usual, patterned = (
        script_page.evaluate(DRAW, [scenes, 0, {"colourBlind": on}])["floor"] for on in (False, True)
    )
    assert len({*usual, *patterned}) == 14


def test_the_page_and_the_rules_agree_on_shapes_and_handling(script_page):
    shapes, preferences = script_page.evaluate(
        """async () => {
          const {cellsOf} = await import("/static/games/tetris/pieces.js");
          const turned = (piece) => [0, 1, 2, 3].map((rotation) => cellsOf(piece, {x: 0, y: 0, rotation}));
          const {default: game} = await import("/static/games/tetris/index.js");
          return [[..."IJLOSTZ"].map(turned), game.preferences];
        }"""
    )
    drawn = [[tuple(sorted((round(x), round(y)) for x, y in cells)) for cells in piece] for piece in shapes]
    assert drawn == [list(SHAPES[piece]) for piece in "IJLOSTZ"]
    fields = Handling.model_json_schema()["properties"]
    assert {each["name"]: (each["default"], each.get("low"), each.get("high")) for each in preferences} == {
        name: (field["default"], field.get("minimum"), field.get("maximum")) for name, field in fields.items()
    }
