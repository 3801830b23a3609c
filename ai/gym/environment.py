"""One Gymnasium environment for all games: the rules play, and the game's `encoding` gives the numbers."""

from os import PathLike
from typing import Any

import gymnasium
import numpy as np

from ai.gym.encoding import Observation
from ai.gym.episode import FRAMES_PER_SECOND, RENDER_MODES, Episode, Frame, Info, Mask, checked_render_mode
from ai.gym.opponents import OpponentOption, opponent_of
from ai.gym.seeds import drawn_seat, episode_seed
from ai.gym.spaces import Actions, checked_action
from ai.player import agent_seed
from games.chance import MAX_SEED, wrapped_seed
from games.errors import InputError, quoted
from games.rules import State, is_stalled

MAX_ILLEGAL_STREAK = 1000
"""A policy that ignores the mask would otherwise be stuck for ever."""


class Environment(gymnasium.Env[Observation, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_PER_SECOND}

    def __init__(
        self,
        game: str,
        *,
        opponent: OpponentOption = None,
        seat: str | None = None,
        trust: bool = False,
        position: object = None,
        render_mode: str | None = None,
        **settings: object,
    ) -> None:
        self.episode = Episode(game, position, settings)
        seats = self.episode.rules.seats
        if seat is not None and seat not in seats:
            raise InputError(f"seat should be one of {', '.join(seats)}, not {quoted(seat)}")
        self.fixed_seat = None if seat is None else seats.index(seat)
        self.metadata = dict(self.metadata)  # Gymnasium's vector environments write in it.
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = Actions(self.episode.action_count)
        self.observation_space = gymnasium.spaces.Box(0, 1, self.observe(self.state).shape, np.float32)
        self.opponent = opponent_of(self.episode.rules, opponent, trust)
        self._first_seed: int | None = None
        self._episodes = self._seat = self._illegal_streak = 0

    @property
    def state(self) -> Any:
        return self.episode.state

    def reset(
        self, *, seed: int | None = None, options: dict[str, object] | None = None
    ) -> tuple[Observation, Info]:
        """Starts a game. A seed gives the same pieces, tiles and apples as in the browser and the arena."""
        super().reset(seed=seed)
        if seed is not None:
            self._first_seed, self._episodes = wrapped_seed(seed), 0
        elif self._first_seed is None:
            self._first_seed = int(self.np_random.integers(MAX_SEED))
        seed = episode_seed(self._first_seed, self._episodes)
        self._episodes += 1
        self._illegal_streak = 0
        self.episode.begin(seed)
        if self.opponent:
            self._seat = drawn_seat(seed, 2) if self.fixed_seat is None else self.fixed_seat
            self.opponent.begin(agent_seed(seed, 1 - self._seat))
            self._let_opponent_move()
        return self.episode.observe(self._seat), self._info()

    def step(self, action: object) -> tuple[Observation, float, bool, bool, Info]:
        """Plays an action. One that the mask rules out changes nothing, and one outside the space raises."""
        episode, rules, before = self.episode, self.episode.rules, self.state
        reward = 0.0
        if (number := checked_action(action, episode.action_count)) in episode.legal:
            self._illegal_streak = 0
            episode.play(episode.legal[number])
            self._let_opponent_move()
            gain = rules.score(self.state) - rules.score(before)
            reward = episode.result(self._seat) if self.opponent else float(gain)
        else:
            self._illegal_streak += 1
        over = episode.is_over
        stuck = is_stalled(rules, self.state) or self._illegal_streak >= MAX_ILLEGAL_STREAK
        return episode.observe(self._seat), reward, over, stuck and not over, self._info()

    def render(self) -> Frame | None:
        return self.episode.render(self.render_mode)

    def close(self) -> None:
        if self.opponent:
            self.opponent.close()

    def action_masks(self) -> Mask:
        return self.episode.mask()

    def observe(self, state: State) -> Observation:
        """Returns any state as its mover sees it. With `legal_actions`, this lets a policy be an Agent."""
        return self.episode.encoding.observe(state, self.episode.rules.mover(state))

    def legal_actions(self, state: State) -> dict[int, Any]:
        return self.episode.legal_actions(state)

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Writes the episode so far as a replay, which History's page opens."""
        self.episode.save_replay(path)

    def _let_opponent_move(self) -> None:
        while self.opponent and self.episode.legal and self.episode.mover != self._seat:
            self.episode.play(self.opponent.move(self.episode), self.opponent.name)

    def _info(self) -> Info:
        return {
            "action_mask": self.action_masks().astype(np.int8),
            "illegal_action": self._illegal_streak > 0,
        }
