"""The process in which one user's agent runs. It is told positions, and never the game's seed."""

import faulthandler
import gc
import os
import random
import signal
import sys
from pathlib import Path
from typing import Any

import numpy as np

from ai.agent import Agent
from ai.outside.child import Message, answer_parent
from ai.outside.entrant import Entrant
from ai.outside.faults import AgentFailed, failure
from ai.outside.files import forget_agent_modules, load_agent_class
from ai.outside.limits import limit_memory
from ai.outside.printing import END_OF_GAME, CountedOutput
from ai.outside.seat import LocalSeat
from ai.parameters import checked_values, parameters_of
from games.registry import rules as rules_of
from games.rules import AnyRules


class Host:
    """Each public method answers the question of that name."""

    _rules: AnyRules
    _seat: LocalSeat | None = None

    def __init__(self) -> None:
        self._output = sys.stdout = sys.stderr = CountedOutput()

    def hello(self) -> Message:
        return {}

    def identify(self, path: str) -> Message:
        try:
            agent = load_agent_class(Path(path))
            checked_values(
                agent, {name: known.default for name, known in parameters_of(agent).items()}, "default"
            )
        except BaseException as error:
            raise failure(error, "load") from None
        return {"name": agent.__name__, "game": agent.game}

    def begin(self, game: str, entrant: dict[str, Any], seed: int, seed_globals: bool) -> Message:
        """Runs the file anew, so that a game does not depend on which others this process has played."""
        self._rules = rules_of(game)
        self._seat = None
        forget_agent_modules()
        gc.collect()
        self._output.reset()
        self._seat = LocalSeat(
            self._rules, lambda: _create(game, Entrant(**entrant), seed, seed_globals), built_in=False
        )
        self._seat.begin(seed)
        return {}

    def move(self, position: object, explain: bool) -> Message:
        assert self._seat
        move = self._seat.move(self._rules.parse(position), explain)
        return move._replace(action=self._rules.action_to_json(move.action))._asdict()

    def end(self) -> Message:
        os.write(2, END_OF_GAME)
        return {"flooded_at": self._output.flooded_at}

    def answer(self, question: Message) -> Message:
        try:
            answer: Message = getattr(self, question.pop("ask"))(**question)
        except AgentFailed as failed:
            return {"fault": failed.fault.model_dump()}
        return answer


def _create(game: str, entrant: Entrant, seed: int, seed_globals: bool) -> Agent:
    if entrant.kind == "url":
        from ai.outside.web_agent import WebAgent

        return WebAgent(entrant.source)
    if seed_globals:
        random.seed(f"global {seed}")
        np.random.seed(seed % 2**32)
    agent = load_agent_class(Path(entrant.source), game)
    if seed_globals:
        np.random.seed(seed % 2**32)  # Again, since many a file fixes this seed as it loads.
    return agent(**entrant.values)


def main() -> None:
    limit_memory()
    # These print where the agent was when it crashed in C code, or was stopped for taking too long.
    faulthandler.enable(2)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, 2, chain=True)
    answer_parent(Host().answer)


if __name__ == "__main__":
    main()
