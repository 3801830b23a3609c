"""Steps a second of the environments on one core, in CPU time, with observations and masks.

python -m benchmarks.environments [--pgx]

Every game is played with random legal actions. They are drawn beforehand and then played again from the same
seed, so the time is the environment's alone. pgx is timed in the same way, and needs `pip install pgx`.
"""

import os
from collections.abc import Callable
from statistics import median
from time import process_time
from typing import Any

import click
import gymnasium
import numpy as np

import pentacade
from ai.gym.registration import environment_id
from games.rules import Scalar

BATCH = 1024
STEPS = 100
SINGLE_STEPS = 1000
RUNS = 3
CASES: list[tuple[str, dict[str, Any]]] = [
    ("2048", {}),
    ("tictactoe", {}),
    ("ultimate", {}),
    ("snake", {}),
    ("pacman", {}),
    ("pacman", {"rules": "arcade"}),
    ("tetris", {"rules": "research"}),
    ("tetris", {}),
]
PGX_GAMES = ("2048", "tic_tac_toe")


def rate(steps: int, run: Callable[[], object]) -> float:
    seconds = []
    for _ in range(RUNS):
        began = process_time()
        run()
        seconds.append(process_time() - began)
    return steps / median(seconds)


def vector_rate(envs: Any) -> float:
    envs.action_space.seed(0)
    info, actions = envs.reset(seed=0)[1], []
    for _ in range(STEPS):
        actions.append(envs.action_space.sample(info["action_mask"]))
        info = envs.step(actions[-1])[4]

    def play() -> None:
        envs.reset(seed=0)
        for action in actions:
            _results = envs.step(action)

    return rate(STEPS * BATCH, play)


def writing_rate(envs: Any) -> float:
    """Returns the rate at which NumPy merely fills new arrays of that many observations."""

    def write() -> None:
        for _ in range(STEPS // 4):
            _observations = np.full(envs.observation_space.shape, 0, np.float32)

    return rate(STEPS // 4 * BATCH, write)


def single_rate(game: str, settings: dict[str, Scalar]) -> float:
    env, rng = pentacade.make_env(game, **settings), np.random.default_rng(0)
    began, info = process_time(), env.reset(seed=0)[1]
    for _ in range(SINGLE_STEPS):
        legal = np.flatnonzero(info["action_mask"])
        _, _, terminated, truncated, info = env.step(legal[int(rng.random() * len(legal))])
        if terminated or truncated:
            info = env.reset()[1]
    return SINGLE_STEPS / (process_time() - began)


def pgx_rate(game: str) -> float:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, rng = pgx.make(game), np.random.default_rng(0)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    first_keys, *keys = jax.random.split(jax.random.PRNGKey(0), (1 + STEPS, BATCH))
    first = state = jax.vmap(env.init)(first_keys)
    actions = []
    for key in keys:
        mask = np.asarray(state.legal_action_mask)
        actions.append(jax.numpy.asarray(((1 + rng.random(mask.shape)) * mask).argmax(axis=1)))
        state = step(state, actions[-1], key)

    def play() -> None:
        state = first
        for action, key in zip(actions, keys, strict=True):
            state = step(state, action, key)
        jax.block_until_ready(state)

    return rate(STEPS * BATCH, play)


@click.command()
@click.option("--pgx", "with_pgx", is_flag=True, help="Time pgx too.")
def main(with_pgx: bool) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"{'':24}{'make_vec':>12}{'copy=False':>12}{'only writing':>14}{'make_env':>10}")
    for game, settings in CASES:
        envs = gymnasium.make_vec(environment_id(game), BATCH, **settings)
        reusing = gymnasium.make_vec(environment_id(game), BATCH, copy=False, **settings)
        rates = vector_rate(envs), vector_rate(reusing), writing_rate(envs), single_rate(game, settings)
        print(
            "{:24}{:12,.0f}{:12,.0f}{:14,.0f}{:10,.0f}".format(" ".join([game, *settings.values()]), *rates)
        )
    for game in PGX_GAMES if with_pgx else ():
        print(f"{'pgx ' + game:24}{pgx_rate(game):12,.0f}")


if __name__ == "__main__":
    main()
