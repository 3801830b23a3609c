"""Asks an agent for its moves: the one place that builds a turn and checks the answer."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from ai.agent import Agent, Decision, Turn
from ai.insight import Insight, InsightJson
from ai.insight_json import insight_to_json
from games.errors import InputError, quoted
from games.match import AnyMatch, Match, Mover, opening
from games.rules import AnyRules, State, is_stalled


def agent_seed(game_seed: int, seat: int = 0) -> int:
    """Returns the seed of a seat's own stream. The hash hides any game's seed that cannot be guessed."""
    digest = hashlib.sha256(f"agent {seat} {game_seed}".encode()).digest()
    return int.from_bytes(digest[:6], "big")


class Move(NamedTuple):
    action: object
    seconds: float
    insight: InsightJson | None = None
    """In JSON values."""


class Player:
    """A prepared agent in a seat, with its own random stream."""

    def __init__(self, rules: AnyRules, agent: Agent, seed: int) -> None:
        self.rules = rules
        self.agent = agent
        self.rng = Random(seed)
        self._seconds = 0.0
        agent.prepare()

    def move(self, state: State, explain: bool = False) -> Decision:
        """Returns a decision whose action is legal, with insight only if asked. Raises InputError."""
        turn = Turn(state, self.rules.actions(state), self.rules, self.rng, explain)
        began = perf_counter()
        answer = self.agent.decide(turn)
        self._seconds = perf_counter() - began

        decision = answer if isinstance(answer, Decision) else Decision(answer)
        try:
            action = self.rules.legal_action(state, decision.action)
        except InputError:
            raise
        except Exception:  # An array, for one, cannot even be compared with an action.
            raise self.rules.refusal(state, decision.action) from None
        return Decision(action, _timed(decision.insight or Insight(), self._seconds) if explain else None)

    def timed_move(self, state: State, explain: bool = False) -> Move:
        decision = self.move(state, explain)
        insight = decision.insight and insight_to_json(decision.insight, self.rules)
        return Move(decision.action, self._seconds, insight or None)


def _timed(insight: Insight, seconds: float) -> Insight:
    if not isinstance(insight, Insight):
        raise InputError(f"a decision's insight should be an Insight, not {quoted(insight)}")
    work = insight.work or {}
    if not isinstance(work, Mapping):
        raise InputError(f"insight.work is malformed: {quoted(work)} should be a dict")
    return replace(insight, work={"ms": seconds * 1000, **work})


def play_match(
    rules: AnyRules, *agents: Agent, seed: int, start: Any = None, max_moves: int | None = None
) -> AnyMatch:
    """Plays trusted agents, one for each seat, in this process, until the game ends or stalls."""
    match = Match.begin(rules, opening(rules, seed) if start is None else start, seed)
    players = [Player(rules, agent, agent_seed(seed, seat)) for seat, agent in enumerate(agents)]
    while rules.outcome(match.state) is None and not is_stalled(rules, match.state):
        if match.index == max_moves:
            break
        player = players[rules.mover(match.state)]
        match = match.play(player.move(match.state).action, Mover(type(player.agent).__name__))
    return match
