"""Every agent that the server offers, built in or a user's own, and the way to put one in a seat."""

from collections.abc import Mapping
from inspect import cleandoc
from pathlib import Path
from typing import Any, NamedTuple

from ai.parameters import checked_values, describe_parameters, parameters_of
from ai.registry import agents_of
from ai.spec import WEIGHTS, choose, parse_spec, saved_weights, unknown_agent
from games.errors import InputError
from server.agents.own import OwnAgents, Version
from server.agents.pool import Pool
from server.config import Config


class ChosenAgent(NamedTuple):
    """A checked SPEC: all that a worker needs to build the agent."""

    game: str
    spec: str
    name: str
    values: Mapping[str, Any]
    version: Version | None = None
    """That of its file, if it is a user's."""


class Catalogue:
    def __init__(self, config: Config) -> None:
        self.limits = config.limits
        self.pool = Pool()
        self.own = OwnAgents(config, self.pool)
        self.listeners = self.own.listeners
        self._data = config.data

    def close(self) -> None:
        self.own.close()
        self.pool.close()

    def with_weights(self, game: str, name: str, path: Path) -> ChosenAgent:
        """Returns a built-in learner that plays with a weights file of the server's own."""
        return ChosenAgent(game, name, name, {WEIGHTS: str(path)})

    def has_changed(self, chosen: ChosenAgent) -> bool:
        return self.own.has_changed(chosen.version)

    def choose(self, game: str, spec: str) -> ChosenAgent:
        """Raises InputError. Nothing in `spec` can name a file or a URL."""
        name, given = parse_spec(spec)
        if name in agents_of(game):
            return ChosenAgent(game, spec, name, choose(game, spec, data=self._data).values)
        own_agents = self.own.of(game)
        if (own := own_agents.get(name)) is None:
            raise unknown_agent(game, name, [*agents_of(game), *own_agents])
        if own.error:
            raise InputError(f"{own.version[0].name} does not load: {own.error}")
        if given.get(WEIGHTS):
            raise InputError(f"the {WEIGHTS} of {name} can be chosen only on the command line")
        return ChosenAgent(game, spec, name, checked_values(own.tunable, given, name), own.version)

    def describe(self, game: str) -> list[dict[str, Any]]:
        built_in = [
            {
                "name": name,
                "description": cleandoc(agent.__doc__ or ""),
                "parameters": describe_parameters(agent),
                "own": False,
                "saved": list(saved_weights(self._data, game, name))
                if WEIGHTS in parameters_of(agent)
                else [],
            }
            for name, agent in agents_of(game).items()
        ]
        return built_in + [
            {
                "name": name,
                "description": own.description,
                "parameters": own.parameters,
                "own": True,
                "saved": [],
            }
            | ({"error": own.error} if own.error else {})
            for name, own in self.own.of(game).items()
        ]
