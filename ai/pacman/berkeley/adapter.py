"""Offers the course's modules to a student's file, and seats the file's classes as one of our agents."""

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import machinery
from importlib.util import module_from_spec
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from ai.agent import Agent, Decision, Turn
from ai.insight import Insight
from ai.pacman.berkeley import game, pacman, util
from ai.pacman.berkeley.board import ACTIONS
from ai.parameters import param
from games.errors import InputError, quoted
from games.pacman.state import Action, State

CLASS = "class"
"""The parameter that chooses among a file's classes."""


class CourseAgent(Agent):
    """The base of the agent that `agent_of` makes for each file."""

    game = "pacman"
    _classes: ClassVar[Mapping[str, type]]

    def __init__(self, **values: Any) -> None:
        """The other values reach the class's constructor as text, as the course's `-a` passes them."""
        name = values.pop(CLASS, getattr(self, CLASS))
        if name not in self._classes:
            raise InputError(
                f"there is no class {quoted(name)} with getAction (known: {', '.join(self._classes)})"
            )
        self._agent = self._classes[name](**{key: str(value) for key, value in values.items()})
        self._expected: tuple[int, int, int] | None = None

    def decide(self, turn: Turn[State, Action]) -> Any:
        state, agent = turn.state, self._agent
        if state.caught or state.cleared:  # The arcade pauses between lives and levels.
            return "stop"
        if self._expected is None:  # The course's agents know only the global generators.
            random.seed(turn.rng.getrandbits(64))
            np.random.seed(turn.rng.getrandbits(32))
        # After a takeover, a death or a new level, whatever it had planned no longer fits.
        if self._expected != (state.moves, state.lives, state.level) and hasattr(
            agent, "registerInitialState"
        ):
            agent.registerInitialState(pacman.game_state(state))
        self._expected = state.moves + 1, state.lives, state.level

        view, before = pacman.game_state(state), pacman.successors_made()
        legal = view.getLegalActions()
        answer = agent.getAction(
            agent.observationFunction(view) if hasattr(agent, "observationFunction") else view
        )
        # Any other answer is passed on as it is, to be refused in the student's own words.
        action = ACTIONS[answer] if isinstance(answer, str) and answer in legal else answer
        return Decision(action, Insight(work={"nodes": pacman.successors_made() - before}))


def agent_of(module: ModuleType, file_name: str) -> type[Agent]:
    """Returns an agent whose parameters are `class`, and those of the classes' constructors."""
    found = [
        (name, value)
        for name, value in vars(module).items()
        if isinstance(value, type) and getattr(value, "getAction", None) not in (None, game.Agent.getAction)
    ]
    if not found:
        raise InputError(f"{file_name} defines no class with a method getAction")
    likeliest = sorted(
        found,
        key=lambda each: (_is_written(each[1]), each[1].__module__ == module.__name__, each[0][0] != "_"),
    )
    name, default = likeliest[-1]
    arguments = {key: text for _, each in likeliest for key, text in _arguments(each)}
    members = {key: param(text, help="Given to the class's constructor") for key, text in arguments.items()}
    choice = param(name, choices=list(dict(found)), help="Which of the file's classes plays")
    body = {CLASS: choice, **members, "_classes": dict(found), "__doc__": default.__doc__}
    return type(name, (CourseAgent,), body)


def offer_modules(folder: Path) -> None:
    """Makes `import util`, `game` and `pacman` give ours. Each also has the names of those before it."""
    names: dict[str, object] = {}
    for ours in (util, game, pacman):
        names |= {name: value for name, value in vars(ours).items() if name[0] != "_"}
        module = ModuleType(ours.__name__.rpartition(".")[2], ours.__doc__)
        vars(module).update(names, __getattr__=_own_additions(module.__name__, folder))
        sys.modules[module.__name__] = module


def _own_additions(module_name: str, folder: Path) -> Callable[[str], object]:
    """Returns a look-up in the student's copy of a module, to which they may have added a function."""

    @cache
    def own_names() -> dict[str, object]:
        spec = machinery.PathFinder.find_spec(module_name, [str(folder)])
        if spec is None or spec.loader is None:
            return {}
        spec.loader.exec_module(module := module_from_spec(spec))
        return vars(module)

    def find(name: str) -> object:
        if name.startswith("__") or name not in own_names():
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        return own_names()[name]

    return find


def _is_written(course_class: Any) -> bool:
    """Returns False if its getAction is still the handout's, which only calls `raiseNotDefined`."""
    code = getattr(course_class.getAction, "__code__", None)
    return code is None or code.co_names not in (("util", "raiseNotDefined"), ("raiseNotDefined",))


def _arguments(course_class: type) -> Iterator[tuple[str, str]]:
    """Yields the names that its constructor and its bases' take, each with its default as text."""
    for base in reversed(course_class.__mro__[:-1]):
        if "__init__" in vars(base) and base is not game.Agent:
            for each in list(signature(vars(base)["__init__"]).parameters.values())[1:]:
                is_named = each.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
                if is_named and not hasattr(CourseAgent, each.name):
                    yield each.name, "" if each.default is Parameter.empty else str(each.default)
