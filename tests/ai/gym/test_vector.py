import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from hypothesis import Phase, given
from hypothesis import strategies as st

from ai.gym.registration import environment_id
from ai.gym.vector import CompiledVector
from games.chance import MAX_SEED
from games.errors import InputError
from pentacade import rules
from tests.support.examples import examples
from tests.support.variants import random_states

COUNT = 3
SMALL_MAZE = ["%%%%%%%", "%Po.. %", "% %-% %", "% %G% %", "% %%% %", "%  G o%", "%%%%%%%"]
T_SLOTS = ["XX...XX...", "X...XXX.XX", "XX.XXX...X", "XX.XXXX.XX"]
CASES = [
    ("2048", {}),
    ("2048", {"position": {"board": [[131072] * 4, [65536] * 4, [32768] * 4, [2, 2, 0, 0]], "draws": 7}}),
    ("snake", {"width": 5, "height": 4, "start_length": 1}),
    (
        "snake",
        {"position": {"width": 4, "height": 4, "body": [[0, 1], [0, 2]], "apple": [0, 0], "idle_moves": 62}},
    ),
    (
        "snake",
        {
            "position": {
                "width": 4,
                "height": 4,
                "body": [[row, 3 - step if row % 2 else step] for row in range(4) for step in range(4)][2:],
                "apple": [0, 1],
            }
        },
    ),
    ("pacman", {"layout": "small", "ghost_policy": "directional"}),
    (
        "pacman",
        {"position": {"rules": "classroom", "maze": ["%%%%%%", "%Po G%", "% %% %", "%G  .%", "%%%%%%"]}},
    ),
    ("pacman", {"position": {"rules": "arcade", "maze": SMALL_MAZE, "levels": 2, "score": 9980}}),
    ("pacman", {"position": {"rules": "arcade", "maze": ["%%%%%%", "%P.oG%", "%%%%%%"], "levels": 3}}),
    ("tetris", {"height": 8}),
    (
        "tetris",
        {"position": {"rows": T_SLOTS, "height": 5, "piece": "T", "queue": "T", "hold": "I", "lines": 19}},
    ),
    (
        "tetris",
        {"position": {"rows": ["XXXX..XXXX"] * 2, "height": 4, "piece": "O", "queue": "I", "goal": 2}},
    ),
    (
        "tetris",
        {"position": {"rows": ["XXXXXX...."] * 4, "height": 5, "piece": "I", "mode": "sprint", "lines": 12}},
    ),
    ("tetris", {"rules": "research", "height": 6, "previews": 1}),
    ("tetris", {"position": {"rules": "research", "rows": ["XXXXXX...."] * 2, "height": 4, "piece": "I"}}),
    ("tictactoe", {}),
    ("tictactoe", {"position": {"cells": "XX_OO____", "player": "O"}, "seat": "X"}),
    ("ultimate", {"rules": "most-boards", "first": "O"}),
    ("ultimate", {"position": rules("ultimate").position(random_states(rules("ultimate"), 1, 45)[-1])}),
]


def assert_steps_alike(game, options, seed, mode, steps):
    """Plays mostly legal actions in the compiled environment and in single ones, and compares all results."""
    compiled = gymnasium.make_vec(
        environment_id(game), COUNT, autoreset_mode=mode, copy=bool(seed % 2), **options
    )
    singles = gymnasium.make_vec(environment_id(game), COUNT, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(compiled, CompiledVector)
    rng = np.random.default_rng(seed)
    compiled.action_space.seed(seed)
    assert data_equivalence(compiled.reset(seed=seed), singles.reset(seed=seed), exact=True)
    for _ in range(steps):
        actions = compiled.action_space.sample(compiled.action_masks() if rng.random() < 0.9 else None)
        results = compiled.step(actions)
        assert data_equivalence(results, singles.step(actions), exact=True)
        if mode == AutoresetMode.DISABLED and (ended := results[2] | results[3]).any():
            observations = [envs.reset(options={"reset_mask": ended})[0] for envs in (compiled, singles)]
            assert np.array_equal(*observations)


@pytest.mark.parametrize(("game", "options"), CASES)
@examples(2, phases=[Phase.generate])
@given(seed=st.integers(0, MAX_SEED), mode=st.sampled_from(AutoresetMode), limit=st.sampled_from([None, 30]))
def test_a_batch_steps_as_single_environments_do(game, options, seed, mode, limit):
    steps = 25 if game == "tetris" else 70
    assert_steps_alike(game, options | {"max_episode_steps": limit}, seed, mode, steps)


def test_a_policy_that_ignores_the_mask_is_cut_off():
    envs = gymnasium.make_vec("pentacade/Snake-v0", 1, width=4, height=4)
    envs.reset(seed=0)
    truncated = [envs.step([2])[3][0] for _ in range(1001)]
    assert np.flatnonzero(truncated).tolist() == [999]


@pytest.mark.parametrize(
    "actions", [[0.0, 1.0], [0, 4], [-1, 0], [True, False], [0], ["up", "up"], [2**70, 0]]
)
def test_actions_outside_the_space_are_refused_and_change_nothing(actions):
    envs = gymnasium.make_vec("pentacade/2048-v0", 2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    untouched = copy.deepcopy(envs)
    with pytest.raises(InputError, match="should"):
        envs.step(actions)
    assert data_equivalence(envs.step([1, 2]), untouched.step([1, 2]), exact=True)


def test_what_a_step_returned_is_the_callers_to_keep_or_change():
    envs = gymnasium.make_vec("pentacade/TicTacToe-v0", 2, seat="X")
    first, info = envs.reset(seed=[3, None])
    info["action_mask"][:] = 0
    assert not envs.step([4, 4])[4]["illegal_action"].any()
    assert not first.any()


def test_another_opponent_and_rendering_work_through_single_environments():
    envs = gymnasium.make_vec("pentacade/TicTacToe-v0", 2, opponent="hard", render_mode="ansi")
    envs.reset(seed=1)
    rewards = [envs.step(envs.action_space.sample(envs.action_masks()))[1] for _ in range(20)]
    assert np.max(rewards) == 0 and len(envs.render()) == 2
