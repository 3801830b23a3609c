import subprocess
import sys
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from ai.gym.environment import MAX_ILLEGAL_STREAK
from games.errors import InputError
from games.match import Match, Mover, opening
from pentacade import make_env, rules
from tests.support.command import ROOT
from tests.support.variants import variants


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game_rules", "settings"), list(variants()))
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
    [("snake", {"width": 1}), ("snake", {"opponent": "random"}), ("tictactoe", {"seat": "Z"})],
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
