import copy
import subprocess
import sys
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from ai.gym.environment import MAX_ILLEGAL_STREAK
from ai.registry import ENVIRONMENTS
from games.errors import InputError
from games.match import Match, Mover, opening
from games.replay import read_replay
from pentacade import make_env, rules
from tests.support.command import ROOT
from tests.support.variants import variants


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("game_rules", "settings"), [each for each in variants() if each.values[0].name in ENVIRONMENTS]
)
def test_it_passes_the_checker_and_masks_exactly_the_legal_actions(game_rules, settings):
    env = make_env(game_rules.name, **settings)
    check_env(env)
    observation, info = env.reset(seed=5)
    env.action_space.seed(5)
    for _ in range(40):
        assert info["action_mask"].sum() == len(game_rules.actions(env.state))
        assert np.array_equal(observation, env.observe(env.state))
        observation, _, over, stuck, info = env.step(env.action_space.sample(info["action_mask"]))
        assert observation in env.observation_space and not info["illegal_action"]
        if over or stuck:
            break


def test_a_seed_gives_the_arcades_game_and_rewards_add_up_to_the_score():
    env, rng, total = make_env("2048"), Random(0), 0
    env.reset(seed=9)
    match = Match.begin(rules("2048"), opening(rules("2048"), 9), 9)
    while legal := env.legal_actions(env.state):
        index = rng.choice(list(legal))
        _, reward, over, _, _ = env.step(index)
        match = match.play(legal[index], Mover("test"))
        total += reward
    assert (over, env.state, total) == (True, match.state, match.state.score)


@pytest.mark.parametrize("seat", ["X", "O"])
def test_two_player_rewards_and_planes_are_the_learners(seat):
    env = make_env("tictactoe", opponent="hard", seat=seat)
    _, info = env.reset(seed=1)
    over = False
    while not over:
        cell = int(np.flatnonzero(info["action_mask"])[0])
        observation, reward, over, _, info = env.step(cell)
        assert env.state.cells[cell] == seat and observation[0].flat[cell] == 1
    assert reward == -1


def test_an_illegal_action_changes_nothing_and_cannot_go_on_for_ever():
    env = make_env("tictactoe", position={"cells": "XO_______", "player": "X"}, seat="X")
    env.reset()
    steps = [env.step(0) for _ in range(MAX_ILLEGAL_STREAK)]
    assert env.state.cells == "XO_______" and steps[0][4]["illegal_action"]
    assert [step[1:4] for step in (steps[-2], steps[-1])] == [(0, False, False), (0, False, True)]


def test_planes_show_the_position():
    snake = make_env("snake", position={"width": 5, "height": 4, "body": [[1, 2], [1, 1]], "apple": [3, 4]})
    planes = snake.reset()[0]
    assert {tuple(at): planes[tuple(at)] for at in np.argwhere(planes)} == {
        (0, 1, 2): 1,
        (1, 1, 2): 1,
        (1, 1, 1): 0.5,
        (2, 3, 4): 1,
    }
    ghost = {"at": [1, 3.5], "heading": "left", "scared": 10}
    pacman = make_env(
        "pacman", position={"rules": "classroom", "maze": ["%%%%%%", "%P.oG%", "%%%%%%"], "ghosts": [ghost]}
    )
    row = pacman.reset()[0][:, 1]
    assert [np.flatnonzero(cells).tolist() for cells in row[:9]] == [
        [0, 5],
        [],
        [2],
        [3],
        [1],
        [3, 4],
        [],
        [],
        [3, 4],
    ]


def test_gymnasium_can_make_copies_from_its_spec():
    envs = gymnasium.vector.SyncVectorEnv([make_env("snake", width=6, height=5).spec.make] * 2)
    observations, infos = envs.reset(seed=1)
    assert (observations.shape, infos["action_mask"].shape) == ((2, 3, 5, 6), (2, 4))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("snake", {"width": 1}),
        ("snake", {"opponent": "random"}),
        ("tictactoe", {"seat": "Z"}),
        ("tictactoe", {"opponent": 3}),
        ("2048", {"render_mode": "gif"}),
    ],
)
def test_wrong_options_are_refused_at_once(game, options):
    with pytest.raises(InputError):
        make_env(game, **options)


def test_importing_the_public_module_loads_nothing_heavy():
    code = "import sys, pentacade; print({'gymnasium', 'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_without_gymnasium_it_names_the_package_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install gymnasium$"):
        make_env("snake")


@pytest.mark.parametrize("imports", ["gymnasium", "pentacade, gymnasium"])
def test_the_ids_are_known_whichever_is_imported_first(imports):
    code = f"import {imports}; gymnasium.make('pentacade:pentacade/2048-v0').reset()"
    subprocess.run([sys.executable, "-W", "error", "-c", code], cwd=ROOT, check=True)


def test_a_game_without_an_environment_is_refused():
    with pytest.raises(InputError, match="tetris-versus has no environment"):
        make_env("tetris-versus")


@pytest.mark.parametrize("game", ENVIRONMENTS)
def test_an_episode_can_be_copied_drawn_and_saved(game, tmp_path):
    env = gymnasium.make(make_env(game).spec.id, render_mode="rgb_array_list")
    env.reset(seed=2)
    env.action_space.seed(2)
    env.step(env.action_space.sample(env.unwrapped.action_masks()))
    twin, action = copy.deepcopy(env), env.action_space.sample(env.unwrapped.action_masks())
    assert data_equivalence(env.step(action), twin.step(action), exact=True)

    first, *_, last = env.render()
    assert first.shape == last.shape and not np.array_equal(first, last)
    assert last.shape[0] % 16 == last.shape[1] % 16 == 0
    env.unwrapped.save_replay(tmp_path / "episode.json")
    assert read_replay((tmp_path / "episode.json").read_bytes()).state == env.unwrapped.state


def test_ansi_draws_the_board():
    env = make_env("tictactoe", position={"cells": "XO_______", "player": "X"}, render_mode="ansi")
    assert env.render().startswith("X O _\n_ _ _\n")


@pytest.mark.parametrize("action", [1.7, 1.0, -1, 4, True, "up", None, np.float32(1), np.array([1])])
def test_an_action_outside_the_space_is_refused(action):
    with pytest.raises(InputError, match="an integer from 0 to 3"):
        make_env("2048").step(action)


def test_a_layout_may_be_a_file(tmp_path):
    (tmp_path / "hall.lay").write_bytes(b"\xef\xbb\xbf%%%%%\r\n%P.G%\r\n%%%%%\r\n")
    env = gymnasium.make("pentacade/Pacman-v0", layout=tmp_path / "hall.lay", ghost_count=0)
    assert env.reset()[0].shape == (11, 3, 5) and env.step(3)[1:3] == (509, True)
    with pytest.raises(InputError, match="or a file; cannot read"):
        make_env("pacman", layout="missing.lay")


def test_the_opponent_may_be_a_function_which_sees_its_own_side():
    def lowest_cell(observation, mask):
        assert observation[0].sum() == observation[1].sum() - 1
        return mask.argmax()

    env = make_env("tictactoe", opponent=lowest_cell, seat="X")
    env.reset()
    assert [env.step(cell)[1] for cell in (8, 7, 3)] == [0, 0, -1]
    with pytest.raises(InputError, match=r"the opponent returned 0\.5"):
        make_env("tictactoe", opponent=lambda *_: 0.5, seat="O").reset()


def test_the_opponent_may_be_an_agents_file(tmp_path):
    path = tmp_path / "last.py"
    path.write_text(
        "from pentacade import Agent\n"
        "class Last(Agent):\n"
        "    game = 'tictactoe'\n"
        "    def decide(self, turn): return turn.actions[-1]\n"
    )
    with make_env("tictactoe", opponent=path, seat="O") as env:
        env.reset()
        with copy.deepcopy(env) as twin:
            twin.step(0)
        env.step(7)
    assert (env.state.cells, twin.state.cells) == ("______XOX", "O______XX")
    with pytest.raises(InputError, match="plays tictactoe, not ultimate"):
        make_env("ultimate", opponent=path)
