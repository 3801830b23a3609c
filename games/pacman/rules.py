"""Pac-Man behind the rules protocol. The two rule sets differ only in how they play a round."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from games.chance import Random, pick_index
from games.errors import Model, validated
from games.grid import Direction
from games.pacman import arcade, classroom
from games.pacman.effects import effects_of
from games.pacman.layouts import Layout, LayoutName, built_in, name_of, read_layout
from games.pacman.position import MAX_LEVELS, opening, read_position, write_position
from games.pacman.state import MAX_GHOSTS, USUAL_GHOSTS, Action, GhostPolicy, RuleSet, State
from games.rules import Effects, Outcome, Position, Rules, Scalar

IDLE_LIMIT = 1000

_ROUNDS = {"classroom": classroom.play_round, "arcade": arcade.play_round}
_USUAL_LAYOUTS: dict[RuleSet, LayoutName] = {"classroom": "medium", "arcade": "arcade"}


class Settings(Model):
    rules: RuleSet = Field(
        "classroom", description="Arcade has lives, levels and fruit; classroom is Berkeley's CS188 game."
    )
    layout: Literal["auto", LayoutName] = Field("auto", description="The maze; auto follows the rules.")
    ghost_policy: GhostPolicy = Field("random", description="How ghosts choose, under classroom rules.")
    ghost_count: int = Field(
        USUAL_GHOSTS, ge=0, le=MAX_GHOSTS, description="The most ghosts, if the maze has marks for them."
    )
    levels: int = Field(arcade.LEVELS, ge=1, le=MAX_LEVELS, description="Levels to win, under arcade rules.")

    def start(self, layout: Layout) -> State:
        return opening(layout, self.rules, self.ghost_policy, self.ghost_count, self.levels)


class PacmanRules(Rules[State, Action]):
    name = "pacman"
    settings_model = Settings
    file_setting = "layout"

    def start(self, rng: Random, **settings: object) -> State:
        chosen = validated(Settings, settings, "settings")
        name = _USUAL_LAYOUTS[chosen.rules] if chosen.layout == "auto" else chosen.layout
        return chosen.start(built_in(name, chosen.rules == "arcade"))

    def start_from_file(self, data: bytes, rng: Random, **settings: object) -> State:
        chosen = validated(Settings, settings | {"layout": "auto"}, "settings")
        return chosen.start(read_layout(data, chosen.rules == "arcade"))

    def actions(self, state: State) -> Sequence[Action]:
        if state.caught or state.cleared or not state.lives:
            return () if self.outcome(state) else ("stop",)
        return (*state.board.exits[state.pacman], "stop")

    def step(self, state: State, action: Action, rng: Random) -> State:
        def choose(_ghost: int, ways: Sequence[Direction], odds: Sequence[float] | None) -> Direction:
            if odds is None:
                return ways[pick_index(rng, len(ways))]
            left = rng.random()
            for way, share in zip(ways, odds, strict=True):
                left -= share
                if left < 0:
                    return way
            return ways[-1]

        if action not in self.actions(state):
            raise self.refusal(state, action)
        return _ROUNDS[state.rules](state, action, choose)

    def successors(self, state: State, action: Action) -> Sequence[tuple[float, State]]:
        if action not in self.actions(state):
            raise self.refusal(state, action)
        found: dict[State, float] = defaultdict(float)
        scripts = [_Script((), 1.0)]
        for script in scripts:
            after = _ROUNDS[state.rules](state, action, script.choose)
            found[after] += script.probability
            scripts += script.alternatives
        return [(probability, after) for after, probability in found.items()]

    def outcome(self, state: State) -> Outcome | None:
        if not state.lives or (state.caught and state.rules == "classroom"):
            return "loss"
        return "win" if state.cleared and state.level == state.levels else None

    def position(self, state: State) -> Position:
        return write_position(state)

    def parse(self, position: object) -> State:
        return read_position(position)

    def stats(self, state: State) -> dict[str, int]:
        if state.rules == "arcade":
            return {"levels_cleared": state.level - 1 + state.cleared, "lives": state.lives}
        return {"pellets_left": state.pellets.bit_count()}

    def settings(self, state: State) -> dict[str, Scalar]:
        is_arcade = state.rules == "arcade"
        settings: dict[str, Scalar] = {"rules": state.rules}
        if name := name_of(state.board, is_arcade):
            settings["layout"] = name
        settings |= {"levels": state.levels} if is_arcade else {"ghost_policy": state.ghost_policy}
        count = len(state.ghosts)
        is_usual = count == min(USUAL_GHOSTS, len(state.board.homes))
        return settings | {"ghost_count": USUAL_GHOSTS if is_usual else count}

    def idle_limit(self, state: State) -> int:
        return IDLE_LIMIT

    def fault_penalty(self, settings: Mapping[str, Scalar]) -> int:
        """Under classroom rules, that is being caught and standing still until the game is cut off."""
        return classroom.DEATH_POINTS + IDLE_LIMIT if settings.get("rules") == "classroom" else 0

    def ceilings(self, settings: Mapping[str, Scalar]) -> dict[str, int]:
        return {"levels_cleared": int(levels)} if (levels := settings.get("levels")) else {}

    def effects(self, before: State, action: Action, after: State) -> Effects:
        return effects_of(before, after)


class _Script:
    """Plays out the ghosts' choices that it was given, and then the first of each, noting the others."""

    def __init__(self, choices: tuple[Direction, ...], probability: float) -> None:
        self.choices, self.probability = choices, probability
        self.played = 0
        self.alternatives: list[_Script] = []

    def choose(self, _ghost: int, ways: Sequence[Direction], odds: Sequence[float] | None) -> Direction:
        if self.played == len(self.choices):
            odds = odds or [1 / len(ways)] * len(ways)
            for way, share in zip(ways[1:], odds[1:], strict=True):
                self.alternatives.append(_Script((*self.choices, way), self.probability * share))
            self.choices, self.probability = (*self.choices, ways[0]), self.probability * odds[0]
        self.played += 1
        return self.choices[self.played - 1]
