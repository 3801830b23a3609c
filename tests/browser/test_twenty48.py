import pytest
from playwright.sync_api import expect

from games.match import advance
from tests.support.twenty48 import RULES, state_of

# Shows one move to a renderer of its own, and reads the picture at chosen moments.
FILM = """async ({ before, after, effects, reducedMotion, probes }) => {
  const { default: game } = await import("/static/games/twenty48/index.js");
  const renderer = game.createRenderer();
  const context = new OffscreenCanvas(410, 410).getContext("2d", { willReadFrequently: true });
  const theme = { dark: true, font: "sans-serif", titleFont: "sans-serif" };
  renderer.show({ position: before, index: 0, pace: 200, outcome: null }, "jump", 0);
  const sounds = renderer.show({ position: after, index: 1, effects, pace: 200, outcome: null }, "move", 0);
  const frames = probes.map(([now, cell]) => {
    context.clearRect(0, 0, 410, 410);
    const size = { width: 410, height: 410, pixelRatio: 1 };
    const moving = renderer.draw({ context, ...size, now, theme, reducedMotion });
    const { x, y } = renderer.locate(cell, 410, 410);
    return { moving, bright: Math.max(...context.getImageData(x, y + 30, 1, 1).data.slice(0, 3)) > 180 };
  });
  return { sounds, frames, said: game.announce({ position: after, action: "right", effects }) };
}"""


@pytest.fixture
def film(script_page):
    def shoot(row, probes, reduced_motion=False):
        before = state_of(row)
        after = advance(RULES, before, "right", seed=1)
        scene = {
            "before": RULES.position(before),
            "after": RULES.position(after),
            "effects": RULES.effects(before, "right", after),
        }
        return script_page.evaluate(FILM, {**scene, "reducedMotion": reduced_motion, "probes": probes})

    return shoot


def test_a_tile_slides_across_and_then_the_picture_rests(film):
    probes = [[0, [0, 0]], [0, [0, 3]], [50, [0, 1.5]], [100, [0, 0]], [100, [0, 3]], [301, [0, 3]]]
    frames = film("16 . . .", probes)["frames"]
    assert [frame["bright"] for frame in frames] == [True, False, True, False, True, True]
    assert [frame["moving"] for frame in frames] == [True] * 5 + [False]


def test_with_reduced_motion_the_tile_is_there_at_once(film):
    frames = film("16 . . .", [[0, [0, 0]], [0, [0, 3]]], reduced_motion=True)["frames"]
    assert frames == [{"moving": False, "bright": False}, {"moving": False, "bright": True}]


def test_2048_is_announced_to_eye_and_ear(film):
    shot = film("1024 1024 . .", [[2000, [0, 3]], [3000, [0, 3]]])
    assert [frame["moving"] for frame in shot["frames"]] == [True, False]
    assert shot["sounds"] == ["goal"]
    assert shot["said"].startswith("Moved right and made 2048. You reached 2048!")


def test_a_burst_of_arrows_wasd_and_hjkl_is_played_in_order(animated):
    keys = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp", *"asdw", *"hjlk"]
    state = state_of(". . . .", ". 64 . .")
    game = animated("2048", RULES.position(state), seed=5)
    game.press(*keys)
    for action in ["left", "down", "right", "up"] * 3:
        state = advance(RULES, state, action, seed=5)
    expect(game.moves).to_have_text("12")
    assert game.frame["position"] == RULES.position(state)
