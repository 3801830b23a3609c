"""A two-player game as a PettingZoo environment, with the conventions of PettingZoo's own board games."""

from os import PathLike
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ai.gym.episode import FRAMES_PER_SECOND, RENDER_MODES, Episode, Frame, checked_render_mode
from ai.gym.spaces import Actions, checked_action
from games.chance import new_seed, wrapped_seed
from games.errors import InputError

ILLEGAL_REWARD = -1.0


class TurnBasedEnvironment(AECEnv):  # type: ignore[misc]
    """The agents are `player_0` and `player_1`, in the order of the game's seats."""

    def __init__(
        self, game: str, *, position: object = None, render_mode: str | None = None, **settings: object
    ) -> None:
        self._episode = episode = Episode(game, position, settings)
        if len(episode.rules.seats) == 1:
            raise InputError(f"{game} is for one player, so use make_env")
        self.metadata = {
            "name": f"pentacade_{game}_v0",
            "render_modes": RENDER_MODES,
            "render_fps": FRAMES_PER_SECOND,
            "is_parallelizable": False,
        }
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(len(episode.rules.seats))]
        self.action_spaces = {agent: Actions(episode.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, episode.observe(0).shape, np.float32),
                action_mask=spaces.Box(0, 1, (episode.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Actions:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, object] | None = None) -> None:
        self._episode.begin(new_seed() if seed is None else wrapped_seed(seed))
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._episode.mover]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self._episode.is_over)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, bool]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = self._episode.mask() & (seat == self._episode.mover)
        return {"observation": self._episode.observe(seat), "action_mask": mask.astype(np.int8)}

    def step(self, action: object) -> None:
        """Plays an action. One that the mask rules out ends the game, at its player's cost."""
        episode, agent = self._episode, self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        number = checked_action(action, episode.action_count)
        if is_legal := number in episode.legal:
            episode.play(episode.legal[number], agent)
            self.rewards = {each: episode.result(seat) for seat, each in enumerate(self.agents)}
        else:
            self.rewards[agent], self.infos[agent] = ILLEGAL_REWARD, {"illegal_action": True}
        self.terminations = dict.fromkeys(self.agents, episode.is_over or not is_legal)
        self.agent_selection = self.agents[episode.mover]
        self._accumulate_rewards()

    def render(self) -> Frame | None:
        return self._episode.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Writes the episode so far as a replay, which History's page opens."""
        self._episode.save_replay(path)
