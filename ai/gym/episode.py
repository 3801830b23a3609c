"""One game after another under the same options, in the terms that every kind of environment needs."""

from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.arena.command_line import read_start
from ai.atomic import atomic_write
from ai.gym.encoding import Encoding, Observation, game_module
from ai.gym.registration import environment_id
from ai.position_text import draw_position
from games.errors import InputError, quoted
from games.match import Match, Mover, advance, opening
from games.registry import rules as rules_of
from games.replay import write_replay
from games.rules import State

RENDER_MODES = ["rgb_array", "ansi"]
FRAMES_PER_SECOND = 8
POLICY = "policy"
"""Who a replay says made the moves that were given to `step`."""

Info = dict[str, Any]
Mask = NDArray[np.bool_]
Frame = str | NDArray[np.uint8]

_RESULTS = {"win": (1.0, -1.0), "loss": (-1.0, 1.0)}


class Episode:
    def __init__(self, game: str, position: object, settings: Mapping[str, Any]) -> None:
        environment_id(game)
        if position is not None and settings:
            raise InputError("a position brings its own settings")
        self.rules = rules = rules_of(game)
        self._settings = dict(settings)
        if isinstance(file := settings.get(rules.file_setting or ""), str | PathLike):
            position = read_start(rules, {**settings, str(rules.file_setting): fspath(file)}, None)[1]
        self.fixed_start = None if position is None else rules.parse(position)
        self.begin(0)
        self.action_count = self.encoding.action_count(self.start)

    @property
    def encoding(self) -> Encoding:
        encoding: Encoding = game_module(self.rules.name, "encoding")
        return encoding

    @property
    def is_over(self) -> bool:
        return self.rules.outcome(self.state) is not None

    @property
    def mover(self) -> int:
        return self.rules.mover(self.state)

    def begin(self, seed: int) -> None:
        self.seed = seed
        self.start = self.state = self.fixed_start or opening(self.rules, seed, **self._settings)
        self.actions: list[object] = []
        self._movers: list[str] = []
        self.legal = self.legal_actions(self.state)

    def play(self, action: object, mover: str = POLICY) -> None:
        self.state = advance(self.rules, self.state, action, self.seed)
        self.actions.append(action)
        self._movers.append(mover)
        self.legal = self.legal_actions(self.state)

    def legal_actions(self, state: State) -> dict[int, Any]:
        number = self.encoding.action_index
        return {number(state, action): action for action in self.rules.actions(state)}

    def mask(self) -> Mask:
        mask = np.zeros(self.action_count, np.bool_)
        mask[list(self.legal)] = True
        return mask

    def observe(self, seat: int) -> Observation:
        return self.encoding.observe(self.state, seat)

    def result(self, seat: int) -> float:
        """Returns 1 or -1 if that seat has won or lost a two-player game, and otherwise 0."""
        return _RESULTS.get(self.rules.outcome(self.state) or "", (0.0, 0.0))[seat]

    def render(self, mode: str | None) -> Frame | None:
        if mode == "ansi":
            return draw_position(self.rules, self.state)
        return np.array(game_module(self.rules.name, "picture").draw(self.state).image) if mode else None

    def save_replay(self, path: str | PathLike[str]) -> None:
        match = Match.begin(self.rules, self.start, self.seed)
        for action, mover in zip(self.actions, self._movers, strict=True):
            match = match.play(action, Mover(mover))
        with atomic_write(Path(path)) as file:
            file.write(write_replay(match))


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(f"render_mode should be {', '.join(RENDER_MODES)} or None, not {quoted(mode)}")
    return mode
