"""What the arena's page asks for. It can choose only among the agents that the server itself offers."""

from typing import Annotated, Any

from pydantic import Field

from ai.arena.plan import Conditions, Plan, checked_settings, opponent_spec
from ai.outside.entrant import Entrant
from games.chance import Seed
from games.errors import Model
from games.registry import rules as rules_of
from server.storage.library import Library
from server.workers.catalogue import Catalogue

MAX_AGENTS = 8
MAX_GAMES = 1000
MAX_MOVES = 1_000_000


class Order(Model):
    game: str
    settings: dict[str, Any] = {}
    position: Annotated[str, Field(pattern=r"^\w{1,64}$")] | None = None
    """The id of a stored position to start from, such as an uploaded maze's. It brings its own settings."""
    agents: Annotated[list[str], Field(min_length=1, max_length=MAX_AGENTS)]
    opponent: str | None = None
    games: Annotated[int, Field(strict=True, ge=1, le=MAX_GAMES)]
    seed: Seed = 1
    max_moves: Annotated[int, Field(strict=True, ge=1, le=MAX_MOVES)] | None = None

    def plan(self, catalogue: Catalogue, library: Library) -> Plan:
        rules = rules_of(self.game)
        settings, start = checked_settings(rules, self.settings), None
        if self.position is not None:
            state = library.position(rules, self.position)
            settings, start = rules.settings(state), rules.position(state)
        opponent = opponent_spec(rules, self.opponent)
        return Plan(
            conditions=Conditions(
                game=self.game, settings=settings, start=start, seed=self.seed, max_moves=self.max_moves
            ),
            agents=[self._entrant(catalogue, spec) for spec in self.agents],
            opponent=None if opponent is None else self._entrant(catalogue, opponent),
            games=self.games,
        )

    def _entrant(self, catalogue: Catalogue, spec: str) -> Entrant:
        recipe = catalogue.recipe(self.game, spec)
        if recipe.version is None:
            return Entrant(label=spec, kind="built-in", source=recipe.name, values=dict(recipe.values))
        return Entrant(
            label=spec, kind="file", source=str(recipe.version[0].absolute()), values=dict(recipe.values)
        )
