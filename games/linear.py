"""A match: a start position, a seed and actions, with who made each move."""

from collections.abc import Iterator
from typing import Any, Generic

from games.chance import Chance
from games.errors import InputError
from games.rules import A, Rules, S

PERSON = "person"
KEYFRAME_INTERVAL = 100


def opening(rules: Rules[S, A], seed: int, /, **settings: Any) -> S:
    return rules.start(Chance(seed), **settings)


def advance(rules: Rules[S, A], state: S, action: A, seed: int) -> S:
    """The state after `action` in the match with this seed."""
    return rules.step(state, action, Chance(seed, state.draws))


class Match(Generic[S, A]):
    """A game in progress. An index counts the actions played since `start`."""

    def __init__(self, rules: Rules[S, A], start: S, seed: int) -> None:
        self.rules = rules
        self.start = start
        self.seed = seed
        self.state = start
        self.actions: list[A] = []
        self.movers: list[str] = []
        """For each action, PERSON or the agent's SPEC."""
        self._keyframes = [start]

    def play(self, action: A, mover: str) -> None:
        """Raises IllegalAction and changes nothing, unless the action is legal."""
        self.state = advance(self.rules, self.state, action, self.seed)
        self.actions.append(action)
        self.movers.append(mover)
        if len(self.actions) % KEYFRAME_INTERVAL == 0:
            self._keyframes.append(self.state)

    def state_at(self, index: int) -> S:
        if not 0 <= index <= len(self.actions):
            raise InputError(f"move {index} is outside this game, which has {len(self.actions)} moves")
        if index == len(self.actions):
            return self.state
        keyframe = index // KEYFRAME_INTERVAL
        state = self._keyframes[keyframe]
        for action in self.actions[keyframe * KEYFRAME_INTERVAL : index]:
            state = advance(self.rules, state, action, self.seed)
        return state

    def rewind(self, index: int) -> None:
        """Drops every move after `index`."""
        self.state = self.state_at(index)
        del self.actions[index:], self.movers[index:], self._keyframes[index // KEYFRAME_INTERVAL + 1 :]

    def history(self) -> Iterator[tuple[S, A | None]]:
        """Each state with the action played in it; the last has none."""
        state = self.start
        for action in self.actions:
            yield state, action
            state = advance(self.rules, state, action, self.seed)
        yield state, None
