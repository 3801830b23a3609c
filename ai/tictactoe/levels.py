"""Easy, medium and hard: how often the best move is played rather than a random one."""

from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from ai.agent import Agent, Decision, Turn
from ai.tictactoe.shapes import shows_plan

ODDS_OF_THINKING = {"easy": 0.0, "medium": 0.5, "hard": 1.0}


def thinks(level: str, rng: Random) -> bool:
    return rng.random() < ODDS_OF_THINKING[level]


class LevelAgent(Agent):
    """Plays its game's champion's move or a random one. Either way it shows what the champion sees."""

    level: ClassVar[str]
    champion: ClassVar[type[Agent]]

    @cached_property
    def adviser(self) -> Agent:
        return self.champion()

    def decide(self, turn: Turn[Any, int]) -> Decision:
        thought = thinks(self.level, turn.rng)
        lot = turn.rng.choice(turn.actions)
        # The champion draws from a stream of its own, since it may be asked only for the sake of a watcher.
        consulted = replace(turn, rng=Random(turn.rng.random()))
        if not thought and not turn.explain:
            return Decision(lot)
        best: Decision = self.adviser.decide(consulted)
        if best.insight is None:
            return best
        if thought:
            lead = "The dice said to think. " if self.level == "medium" else ""
            return Decision(best.action, replace(best.insight, why=f"{lead}{best.insight.why}"))

        values = {candidate.action: candidate.value for candidate in best.insight.candidates}
        luck = "happened on a best move" if values[lot] == values[best.action] else "passed up a better move"
        lead = "The dice said to guess: it" if self.level == "medium" else "It"
        shapes = [shape for shape in best.insight.shapes if not shows_plan(shape)]
        why = f"{lead} picked a cell at random, and {luck}."
        return Decision(lot, replace(best.insight, why=why, plan=[lot], shapes=shapes))
