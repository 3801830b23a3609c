"""Many games stepped at once by a kernel, exactly as that many single environments would step them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from ai.gym.encoding import Observation, game_module
from ai.gym.environment import MAX_ILLEGAL_STREAK, Environment
from ai.gym.episode import Info, Mask
from ai.gym.kernels import episodes
from ai.gym.kernels.episodes import Episodes, Masks, Observations
from ai.gym.opponents import RandomOpponent
from ai.gym.spaces import BatchedActions, outside_the_space
from games.chance import MAX_SEED, wrapped_seed
from games.errors import InputError, quoted
from games.rules import State

AnyVectorEnv = VectorEnv[Any, Any, Any]


class Batch(Protocol):
    """What each game's `batch` module offers."""

    def allocate(self, start: State, is_opening: bool, count: int) -> Any:
        """Returns the arrays of `count` games. An opening's chance is drawn anew for each episode."""

    def step(self, games: Any, episodes: Episodes, observations: Observations, masks: Masks) -> None:
        """Carries out each episode's order, notes what came of it, and writes every observation and mask."""


def make_vector(
    game: str,
    num_envs: int = 1,
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    copy: bool = True,
    **options: Any,
) -> AnyVectorEnv:
    """Returns the compiled environment, unless the options ask for something that only Python can do.

    Without `copy`, each step writes over the observations that the last one returned.
    """
    for name, count in (("num_envs", num_envs), ("max_episode_steps", max_episode_steps)):
        if count is not None and not (isinstance(count, int | np.integer) and count > 0):
            raise InputError(f"{name} should be an integer from 1 up, not {quoted(count)}")
    single, mode = Environment(game, **options), AutoresetMode(autoreset_mode)
    if isinstance(single.opponent, RandomOpponent | None) and not (
        single.render_mode or single.episode.is_over
    ):
        return CompiledVector(single, num_envs, mode, max_episode_steps, copy)
    single.close()
    return PlainVector([partial(_limited, game, options, max_episode_steps)] * num_envs, mode, copy)


def _limited(game: str, options: dict[str, Any], max_steps: int | None) -> Env[Observation, Any]:
    single = Environment(game, **options)
    return TimeLimit(single, max_steps) if max_steps else single


class PlainVector(SyncVectorEnv):
    """Steps single environments in turn, and offers masks as the compiled one does."""

    def __init__(
        self, makers: Sequence[partial[Env[Observation, Any]]], mode: AutoresetMode, copy: bool
    ) -> None:
        super().__init__(makers, copy, autoreset_mode=mode)
        self.action_space = BatchedActions([len(mask) for mask in self.action_masks()])

    def action_masks(self) -> Mask:
        return np.stack(self.call("action_masks"))


class CompiledVector(AnyVectorEnv):
    def __init__(
        self, single: Environment, count: int, mode: AutoresetMode, max_steps: int | None, copy: bool
    ) -> None:
        episode = single.episode
        self.num_envs, self.metadata = count, {**single.metadata, "autoreset_mode": mode}
        self.single_action_space = single.action_space
        self.single_observation_space = single.observation_space
        self.action_space = BatchedActions([episode.action_count] * count)
        self.observation_space = batch_space(single.observation_space, count)
        self._game, self._mode, self._max_steps = episode.rules.name, mode, max_steps or 0
        self._shape = count, *episode.observe(0).shape
        self._reused = None if copy else np.empty(self._shape, np.float32)
        self._fixed_seat = episodes.ANY_SEAT if single.fixed_seat is None else single.fixed_seat
        self._games = self._batch.allocate(episode.start, episode.fixed_start is None, count)
        self._episodes = np.zeros(count, episodes.EPISODE)
        self._masks = np.zeros((count, episode.action_count), np.int8)
        self._has_begun = False

    @property
    def _batch(self) -> Batch:
        batch: Batch = game_module(self._game, "batch")
        return batch

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, object] | None = None
    ) -> tuple[Observation, Info]:
        """Starts every game, or those of `options["reset_mask"]`. With one seed, game i gets that plus i."""
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(f"reset_mask should hold {self.num_envs} booleans")
        if not self._has_begun and not chosen.all():
            raise ResetNeeded("reset every game before resetting some")
        seeds = self._seeds(seed)
        if not self._has_begun:
            self._episodes["first_seed"] = self.np_random.integers(MAX_SEED, size=self.num_envs)
        for index, each in enumerate(seeds):
            if each is not None and chosen[index]:
                self._episodes["first_seed"][index], self._episodes["count"][index] = wrapped_seed(each), 0
        self._has_begun = True
        return self._restart(chosen), self._info()

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Mask, Mask, Info]:
        if not self._has_begun:
            raise ResetNeeded("call reset before step")
        if self._mode == AutoresetMode.DISABLED and self._episodes["ended"].any():
            raise ResetNeeded("autoreset is off, so reset the games that have ended, with a reset_mask")
        episodes.give_orders(self._episodes, self._checked(actions), self._masks, self._fixed_seat)
        observations = self._carry_out_orders()
        rewards, (terminated, truncated) = np.empty(self.num_envs), np.empty((2, self.num_envs), np.bool_)
        episodes.report(self._episodes, self._max_steps, MAX_ILLEGAL_STREAK, rewards, terminated, truncated)
        info = self._info()
        if self._mode == AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            last = np.full(self.num_envs, None)
            for index in np.flatnonzero(ended):
                last[index] = observations[index].copy()
            final = {"final_obs": last, "_final_obs": ended, "final_info": _only(info, ended)}
            observations = self._restart(ended)
            info = {**final, "_final_info": ended.copy(), **self._info()}
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> Mask:
        return self._masks.astype(np.bool_)

    def render(self) -> None:
        """Draws nothing, since an environment that has a `render_mode` is a PlainVector."""

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if isinstance(seed, int):
            super().reset(seed=seed)
            return range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs or not all(
            each is None or (isinstance(each, int) and each >= 0) for each in seeds
        ):
            raise InputError(f"seed should be an int from 0 up, or {self.num_envs} of them")
        return seeds

    def _checked(self, actions: Any) -> NDArray[np.int64]:
        numbers, count = np.asarray(actions), self._masks.shape[1]
        if numbers.shape != (self.num_envs,):
            raise InputError(f"actions should have the shape ({self.num_envs},), not {numbers.shape}")
        if numbers.dtype.kind not in "iu":
            raise outside_the_space(numbers[0], count)
        whole = numbers.astype(np.int64)
        if (outside := whole.view(np.uint64) >= count).any():  # Unsigned, a negative number is a large one.
            raise outside_the_space(numbers[outside][0].item(), count)
        return whole

    def _restart(self, chosen: Mask) -> Observation:
        episodes.order_restarts(self._episodes, chosen.copy(), self._fixed_seat)
        return self._carry_out_orders()

    def _carry_out_orders(self) -> Observation:
        observations = np.empty(self._shape, np.float32) if self._reused is None else self._reused
        self._batch.step(self._games, self._episodes, observations.reshape(self.num_envs, -1), self._masks)
        return observations

    def _info(self) -> Info:
        """Gymnasium pairs each entry with one that says which games have it."""
        has_mask, has_flag = np.ones((2, self.num_envs), np.bool_)
        return {
            "action_mask": self._masks.copy(),
            "_action_mask": has_mask,
            "illegal_action": self._episodes["illegal_streak"] > 0,
            "_illegal_action": has_flag,
        }


def _only(info: Info, chosen: Mask) -> Info:
    for values in info.values():
        values[~chosen] = 0
    return info
