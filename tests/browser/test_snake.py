"""What is special to Snake in a browser: buffered turns, and a body that glides between moves."""

import pytest

HEADING_RIGHT = {"width": 10, "height": 8, "body": [[4, 4], [4, 3], [4, 2], [4, 1]], "apple": [7, 9]}

# Shows scenes on a canvas of the test's own, and reports which points of row 2 the snake covers.
_RENDER = """async ({scenes, now, looks}) => {
  const renderer = (await import("/static/games/snake/index.js")).default.createRenderer();
  const {changeBetween} = await import("/static/board/change.js");
  const sounds = scenes.flatMap((scene, at) => renderer.show(scene, changeBetween(scenes[at - 1], scene), 0));
  const context = Object.assign(document.createElement("canvas"), {width: 400, height: 400}).getContext("2d");
  const surface = {context, width: 400, height: 400, pixelRatio: 1, now, theme: {dark: true}, ...looks};
  const moving = renderer.draw(surface);
  const colours = Array.from({length: 71}, (_, tenth) => {
    const {x, y} = renderer.locate([2, tenth / 10], 400, 400);
    return [...context.getImageData(x, y, 1, 1).data];
  });
  const covered = colours.flatMap(([, green], tenth) => (green > 90 ? [tenth / 10] : []));
  return {sounds, moving, covered, neck: colours[25]};
}"""


def scene(index, head, length=3, ate=False, crash=None):
    body = [[2, head - behind] for behind in range(length)]
    return {
        "position": {"width": 8, "height": 8, "body": body, "apple": [7, 0], "crash": crash},
        "index": index,
        "action": "right",
        "effects": {"ate": ate},
        "pace": 100,
        "outcome": crash and "loss",
    }


@pytest.fixture
def render(script_page):
    return lambda scenes, now, **looks: script_page.evaluate(
        _RENDER, {"scenes": scenes, "now": now, "looks": looks}
    )


def test_a_quick_up_then_left_is_a_u_turn_and_not_a_death(animated):
    game = animated("snake", HEADING_RIGHT)
    game.press_at_once("ArrowUp", "ArrowLeft")
    position = game.until(lambda frame: frame["position"]["crash"])["position"]
    assert (position["crash"], position["body"][0]) == ("left", [3, 0])


def test_the_key_for_straight_back_does_not_kill(animated):
    game = animated("snake", HEADING_RIGHT)
    game.press_at_once("ArrowRight", "ArrowLeft")
    position = game.until(lambda frame: frame["position"]["crash"])["position"]
    assert (position["crash"], position["body"][0]) == ("right", [4, 9])


def test_head_and_tail_glide_between_cells_as_one_unbroken_body(render):
    start, halfway, end = (render([scene(0, 3), scene(1, 4)], now) for now in (0, 50, 100))
    for edge in (0, -1):
        travelled = [picture["covered"][edge] - start["covered"][edge] for picture in (halfway, end)]
        assert travelled == pytest.approx([0.5, 1], abs=0.11)
    covered = halfway["covered"]
    assert len(covered) == round((covered[-1] - covered[0]) * 10) + 1
    assert (halfway["moving"], end["moving"]) == (True, False)


def test_a_seek_and_reduced_motion_do_not_glide(render):
    at_rest = render([scene(1, 4)], 0)["covered"]
    assert render([scene(7, 3), scene(1, 4)], 0)["covered"] == at_rest
    assert render([scene(0, 3), scene(1, 4)], 0, reducedMotion=True)["covered"] == at_rest


@pytest.mark.parametrize("other", [{"line": 1}, {"record": "another"}])
def test_another_line_or_game_is_a_jump_and_a_repeated_move_sounds_once(render, other):
    meal = scene(1, 4, length=4, ate=True)
    assert render([scene(0, 3), meal, meal, meal], 0)["sounds"] == ["eat"]
    assert render([scene(0, 3), meal | other], 0) == render([meal], 0)


def test_a_seek_leaves_no_sparks_flying(render):
    meal = [scene(0, 3), scene(1, 4, length=4, ate=True)]
    assert render(meal, 300)["moving"]
    assert not render([*meal, scene(0, 3)], 300)["moving"]


def test_the_tail_waits_while_the_snake_eats(render):
    eating = render([scene(0, 3), scene(1, 4, length=4, ate=True)], 40)
    assert eating["sounds"] == ["eat"]
    assert eating["covered"][0] == render([scene(0, 3)], 0)["covered"][0]


def test_the_skin_is_green_then_grey_after_a_crash_and_blue_for_the_colour_blind(render):
    red, green, blue, _ = render([scene(0, 3)], 0)["neck"]
    assert green > max(red, blue) + 40
    red, green, blue, _ = render([scene(0, 3)], 0, colourBlind=True)["neck"]
    assert blue > green > red
    crashed = render([scene(0, 3), scene(1, 3, crash="up")], 5000)
    assert crashed["sounds"] == ["crash"]
    assert max(crashed["neck"][:3]) - min(crashed["neck"][:3]) < 40
