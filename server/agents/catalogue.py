"""Every agent that the server offers, built in or a user's own, and the way to put one in a seat."""

from inspect import cleandoc
from pathlib import Path
from typing import Any, NamedTuple

from ai.parameters import Tunable, checked_values, describe_parameters, parameters_of
from ai.registry import agents_of
from ai.runtime.entrant import Entrant
from ai.spec import WEIGHTS, choose, parse_spec, saved_weights, unknown_agent
from games.driver import TICKS_PER_SECOND
from games.errors import InputError
from games.registry import rules
from server.agents.compiler import Compiler
from server.agents.own import OwnAgents
from server.agents.pool import Pool
from server.config import Config

RATE = "pps"
"""The parameter that sets an agent's moves a second, in a game whose seats move at once."""
_MIN_RATE, _MAX_RATE = 0.1, 50


class ChosenAgent(NamedTuple):
    """A checked SPEC."""

    game: str
    spec: str
    name: str
    entrant: Entrant
    """All that a worker needs to build the agent."""
    pace: int | None = None
    """The ticks that it takes for a move where seats move at once, if it has a rate of its own."""


class Catalogue:
    def __init__(self, config: Config) -> None:
        self.limits = config.limits
        self.pool = Pool()
        self.pool.start_plain_workers()
        self.compiler = Compiler(self.pool, config.limits.warm_up_seconds)
        self._own = OwnAgents(config, self.pool)
        self.listeners, self.announce = self._own.listeners, self._own.announce
        self._data = config.data

    def close(self) -> None:
        self.compiler.close()
        self.pool.close()
        self._own.close()

    def with_weights(self, game: str, name: str, path: Path) -> ChosenAgent:
        """Returns a built-in learner that plays with a weights file of the server's own."""
        return ChosenAgent(game, name, name, Entrant.built_in(name, {WEIGHTS: str(path)}))

    def has_changed(self, chosen: ChosenAgent) -> bool:
        """Tells whether a user's agent has been saved again, or removed, since it was chosen."""
        return chosen.entrant.kind == "file" and self._own.has_changed(chosen.entrant)

    def choose(self, game: str, spec: str) -> ChosenAgent:
        """Checks a SPEC, in which nothing can name a file or a URL. Raises InputError."""
        name, given = parse_spec(spec)
        if name in agents_of(game):
            entrant = Entrant.built_in(name, choose(game, spec, data=self._data).values, spec)
            return ChosenAgent(game, spec, name, entrant, _pace(game, agents_of(game)[name], entrant))
        own_agents = self._own.of(game)
        if (own := own_agents.get(name)) is None:
            raise unknown_agent(game, name, [*agents_of(game), *own_agents])
        if own.error:
            raise InputError(f"{own.entrant.label} does not load: {own.error}")
        if given.get(WEIGHTS):
            raise InputError(f"the {WEIGHTS} of {name} can be chosen only on the command line")
        chosen = {"label": spec, "values": checked_values(own.tunable, given, name)}
        entrant = own.entrant.model_copy(update=chosen)
        return ChosenAgent(game, spec, name, entrant, _pace(game, own.tunable, entrant))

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
            for name, own in self._own.of(game).items()
        ]


def _pace(game: str, agent: type[Tunable], entrant: Entrant) -> int | None:
    parameter = parameters_of(agent).get(RATE)
    if not (parameter and parameter.kind in (int, float) and rules(game).simultaneous):
        return None
    rate = float(entrant.values.get(RATE, parameter.default) or 0)
    return round(TICKS_PER_SECOND / min(max(rate, _MIN_RATE), _MAX_RATE)) if rate > 0 else None
