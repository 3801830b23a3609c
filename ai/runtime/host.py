"""Plays one game with a user's Python agent, in the agent's own process. It never sees the game's seed."""

import faulthandler
import gc
import io
import json
import random
import signal
import sys
from bdb import BdbQuit
from contextlib import suppress
from inspect import cleandoc
from pathlib import Path
from traceback import extract_stack
from typing import Any, NoReturn

import numpy as np

from ai.agent import Agent
from ai.parameters import checked_values, describe_parameters, parameters_of
from ai.player import Player
from ai.runtime.faults import describe_stack, fault_of
from ai.runtime.limits import FLOOD_BYTES
from ai.runtime.loader import clear_agent_modules, load_agent_class
from ai.runtime.process import talk_to_parent
from games.registry import rules

Message = dict[str, Any]


class Host:
    """Each public method answers the question of that name."""

    _player: Player

    def describe(self, path: str, copy: str, game: str | None) -> Message:
        agent = load_agent_class(Path(path), game, Path(copy))
        checked_values(
            agent, {name: known.default for name, known in parameters_of(agent).items()}, "default"
        )
        return {
            "name": agent.__name__,
            "game": agent.game,
            "text": cleandoc(vars(agent).get("__doc__") or ""),
            "parameters": describe_parameters(agent),
        }

    def begin(
        self, path: str, copy: str, game: str, values: Message, seed: int, seed_globals: bool
    ) -> Message:
        random.seed(f"global {seed}" if seed_globals else None)
        library_seed = seed % 2**32 if seed_globals else random.getrandbits(32)
        np.random.seed(library_seed)
        if "torch" in sys.modules:
            sys.modules["torch"].default_generator.manual_seed(library_seed)
        agent: type[Agent] = load_agent_class(Path(path), game, Path(copy))
        if seed_globals:
            np.random.seed(library_seed)  # Again, since many a file fixes this seed as it loads.
        self._player = Player(rules(game), agent(**values), seed)
        return {}

    def move(self, position: object, explain: bool) -> Message:
        game = self._player.rules
        move = self._player.timed_move(game.parse(position), explain)
        return move._replace(action=game.action_to_json(move.action))._asdict()

    def end(self) -> Message:
        vars(self).clear()
        clear_agent_modules()
        gc.collect()
        return {}


class _CountedOutput(io.TextIOWrapper):
    """The agent's `sys.stdout` or `sys.stderr`. It notes the line at which printing became a flood."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(
            io.FileIO(descriptor, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
        )
        self._written = 0
        self.flooded_at = ""

    def write(self, text: str) -> int:
        if self._written <= FLOOD_BYTES < self._written + len(text):
            self.flooded_at = describe_stack(extract_stack())
        self._written += len(text)
        return super().write(text)


def _refuse_breakpoint(*_: object, **__: object) -> NoReturn:
    raise BdbQuit


def main() -> None:
    questions, answers = talk_to_parent()
    outputs = sys.stdout, sys.stderr = _CountedOutput(1), _CountedOutput(2)
    sys.breakpointhook = _refuse_breakpoint
    # These print where the agent was when it crashed in C code, or was stopped for taking too long.
    faulthandler.enable(2)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR2, 2, chain=True)
    host = Host()
    for line in questions:
        question = json.loads(line)
        request = question.pop("ask")
        try:
            answer = {"result": getattr(host, request)(**question)}
        except BaseException as error:
            answer = {"fault": fault_of(error, "crash" if request == "move" else "load").fault.model_dump()}
        for output in (sys.stdout, sys.stderr):
            with suppress(Exception):  # The agent may have put anything in their place.
                output.flush()
        answer["flooded_at"] = outputs[0].flooded_at or outputs[1].flooded_at
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
