import pytest

from games.pacman import GAME
from tests.support.pacman import RULES, classroom, edited, start
from tests.support.pacman import play as after

STAIRS = ("%%%%%%%%%%", "%%%%%%...%", "%%%%%%.%%%", "%P.......%", "%%%%%%%%%%")
ARCADE = start(rules="arcade")
PACE = 100
YELLOW, SCARED_BLUE, PALE, RED = [255, 223, 32], [43, 63, 242], [242, 244, 255], [255, 59, 71]

# Draws scenes on a clock of its own, and reports the mean cell of the pixels of one colour at each time.
TRACK = """async ({scenes, times, colour, overlay}) => {
  const renderer = (await import("/static/games/pacman/index.js")).default.createRenderer();
  const {changeBetween} = await import("/static/board/change.js");
  const sounds = scenes.flatMap((scene, at) => renderer.show(scene, changeBetween(scenes[at - 1], scene), 0));
  const size = 20, width = size * scenes[0].position.maze[0].length, height = width / renderer.aspect();
  const theme = {dark: true, person: "#000", muted: "#000", titleFont: "serif"};
  const places = times.map((now) => {
    const context = new OffscreenCanvas(width, size * scenes[0].position.maze.length).getContext("2d");
    renderer.draw({context, width, height, pixelRatio: 1, now, theme, overlay});
    const {data} = context.getImageData(0, 0, width, context.canvas.height);
    let [count, rows, columns] = [0, 0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (colour.some((part, channel) => data[4 * pixel + channel] !== part)) continue;
      [count, rows, columns] = [count + 1, rows + Math.floor(pixel / width), columns + (pixel % width)];
    }
    return count ? [rows / count / size - 0.5, columns / count / size - 0.5] : null;
  });
  return {places, sounds};
}"""


def scene_of(state, **fields):
    driver = GAME.driver(RULES)
    shown = {"index": state.moves, "pace": driver.pace(state) * 0.75, "outcome": RULES.outcome(state)}
    return {"position": RULES.position(state), "view": driver.view(state), **shown, **fields}


@pytest.fixture
def track(script_page):
    def tracked(state, action, colour, times, overlay=False):
        scenes = [scene_of(state)]
        if action:
            moved = after(state, action)
            scenes.append(scene_of(moved, effects=RULES.effects(state, action, moved)))
        return script_page.evaluate(
            TRACK, {"scenes": scenes, "times": times, "colour": colour, "overlay": overlay}
        )

    return tracked


def test_the_page_opens_on_arcade_rules_and_waits_for_a_key(play):
    frame = play("pacman").until(lambda frame: frame["position"])
    assert (frame["position"]["rules"], frame["position"]["lives"], frame["moves"]) == ("arcade", 3, 0)


def test_a_turn_held_before_its_junction_is_taken_there(animated):
    game = animated("pacman", RULES.position(classroom(*STAIRS)))
    game.press_at_once("ArrowRight", hold="ArrowUp")
    game.until(lambda frame: frame["position"]["pacman"] == [1, 6])


def test_after_a_lost_life_the_game_goes_on_from_the_start(animated):
    state = edited(ARCADE, pacman=[28, 2], ghosts=[{"at": [28, 1]}])
    game = animated("pacman", RULES.position(state))
    game.press("ArrowLeft")
    frame = game.until(lambda frame: frame["position"]["lives"] == 2 and not frame["position"]["caught"])
    assert frame["position"]["pacman"] == [22, 14]


def test_pacman_glides_between_cells(track):
    seen = track(edited(ARCADE, pacman=[28, 10]), "right", YELLOW, [0, PACE / 2, 2 * PACE])
    assert [column for _, column in seen["places"]] == pytest.approx([10, 10.45, 11], abs=0.2)
    assert seen["sounds"] == ["bite"]


def test_a_tunnel_is_no_dash_across_the_board(track):
    seen = track(edited(ARCADE, pacman=[10, 0]), "left", YELLOW, [PACE / 10, 2 * PACE])
    assert [column for _, column in seen["places"]] == pytest.approx([0, 28], abs=1.5)


def test_a_caught_pacman_folds_away(track):
    seen = track(edited(ARCADE, ghosts=[{"at": [22, 13]}]), "left", YELLOW, [7 * PACE, 14 * PACE])
    assert [place is not None for place in seen["places"]] == [True, False]
    assert seen["sounds"] == ["caught"]


@pytest.mark.parametrize(("scared", "pale"), [(40, [False, False]), (10, [True, False])])
def test_a_ghost_flashes_only_as_its_fright_ends(track, scared, pale):
    state = edited(ARCADE, ghosts=[{"at": [28, 5], "scared": scared}])
    assert [place is not None for place in track(state, None, PALE, [0, 250])["places"]] == pale
    assert track(state, None, SCARED_BLUE, [250])["places"] == [pytest.approx([28, 5], abs=0.2)]


def test_the_overlay_marks_a_ghosts_target(track):
    state = edited(ARCADE, ghosts=[{"at": [28, 5]}])
    (plain,), (marked,) = (track(state, None, RED, [0], overlay)["places"] for overlay in (False, True))
    assert plain == pytest.approx([28, 5], abs=0.3)
    assert marked[0] < 27.5 and marked[1] > 5.5  # Towards the top right corner.
