"""One environment for all games: the rules play, and the game's `encoding` module gives the numbers."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from ai.arena.plan import opponent_spec
from ai.folders import data_folder
from ai.gym.encoding import Observation, encoding_of
from ai.player import Player, agent_seed
from ai.spec import choose
from games.chance import MAX_SEED, wrapped_seed
from games.errors import InputError, quoted
from games.match import advance, opening
from games.registry import rules as rules_of
from games.rules import is_stalled

MAX_ILLEGAL_STREAK = 1000
"""A policy that ignores the mask would otherwise be stuck for ever."""
_REWARDS = {"win": 1.0, "loss": -1.0}


class Environment(gymnasium.Env[Observation, Any]):
    def __init__(
        self, game: str, opponent: str | None, seat: str | None, position: object, settings: Mapping[str, Any]
    ) -> None:
        self._rules = rules = rules_of(game)
        if seat is not None and seat not in rules.seats:
            raise InputError(f"seat should be one of {', '.join(rules.seats)}, not {quoted(seat)}")
        if position is not None and settings:
            raise InputError("a position brings its own settings")
        spec = opponent_spec(rules, opponent)
        self._opposition = None if spec is None else choose(game, spec, data=data_folder(), allow_files=True)
        self._encoding = encoding_of(game)
        self._fixed_seat = None if seat is None else rules.seats.index(seat)
        self._start = None if position is None else rules.parse(position)
        self._settings = dict(settings)
        self._seed = self._seat = self._illegal_streak = 0
        self._opponent: Player | None = None
        self.state = self._opening()

        self._action_count = self._encoding.action_count(self.state)
        self.action_space = gymnasium.spaces.Discrete(self._action_count)
        self.observation_space = gymnasium.spaces.Box(0, 1, self.observe(self.state).shape, np.float32)
        arguments = {"game": game, "opponent": opponent, "seat": seat, "position": position, **settings}
        self.spec = EnvSpec(f"pentacade/{game}-v{rules.version}", "pentacade:make_env", kwargs=arguments)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a game. A seed gives the same pieces, tiles and apples as in the browser and the arena."""
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(MAX_SEED)) if seed is None else wrapped_seed(seed)
        seats = len(self._rules.seats)
        self._seat = int(self.np_random.integers(seats)) if self._fixed_seat is None else self._fixed_seat
        self._illegal_streak = 0
        self.state = self._opening()
        if self._opposition:
            self._opponent = Player(
                self._rules, self._opposition.create(), agent_seed(self._seed, 1 - self._seat)
            )
        self._let_opponent_move()
        return self._encoding.observe(self.state, self._seat), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays an action. One that the mask rules out changes nothing."""
        rules, before, legal = self._rules, self.state, self.legal_actions(self.state)
        reward = 0.0
        if int(action) in legal:
            self._illegal_streak = 0
            self.state = advance(rules, before, legal[int(action)], self._seed)
            self._let_opponent_move()
            reward = self._reward(before)
        else:
            self._illegal_streak += 1
        over = rules.outcome(self.state) is not None
        stuck = is_stalled(rules, self.state) or self._illegal_streak >= MAX_ILLEGAL_STREAK
        return self._encoding.observe(self.state, self._seat), reward, over, stuck and not over, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        mask = np.zeros(self._action_count, np.bool_)
        mask[list(self.legal_actions(self.state))] = True
        return mask

    def observe(self, state: Any) -> Observation:
        """Returns any state as its mover sees it. With `legal_actions`, this lets a policy be an Agent."""
        return self._encoding.observe(state, self._rules.mover(state))

    def legal_actions(self, state: Any) -> dict[int, Any]:
        return {self._encoding.action_index(state, action): action for action in self._rules.actions(state)}

    def _opening(self) -> Any:
        return opening(self._rules, self._seed, **self._settings) if self._start is None else self._start

    def _let_opponent_move(self) -> None:
        rules = self._rules
        while self._opponent and rules.outcome(self.state) is None and rules.mover(self.state) != self._seat:
            self.state = advance(rules, self.state, self._opponent.move(self.state).action, self._seed)

    def _reward(self, before: Any) -> float:
        if self._opponent is None:
            return float(self._rules.score(self.state) - self._rules.score(before))
        for_first_seat = _REWARDS.get(self._rules.outcome(self.state) or "", 0.0)
        return -for_first_seat if self._seat and for_first_seat else for_first_seat

    def _info(self) -> dict[str, Any]:
        return {
            "action_mask": self.action_masks().astype(np.int8),
            "illegal_action": self._illegal_streak > 0,
        }
