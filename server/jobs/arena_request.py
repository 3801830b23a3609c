"""What a visitor may ask the arena to play. Nothing in it can name a file or a URL."""

from typing import Annotated

from pydantic import Field

from ai.arena.plan import Conditions, Plan, check_round_robin, checked_settings, opponent_spec
from games.chance import Seed
from games.errors import InputError, Model
from games.registry import rules as rules_of
from server.agents.catalogue import Catalogue
from server.storage.library import Library

MAX_AGENTS = 120
MAX_GAMES = 1000
MAX_GAMES_IN_ALL = 20_000
MAX_MOVES = 1_000_000


class RunRequest(Model):
    game: str
    settings: dict[str, object] = {}
    position: Annotated[str, Field(pattern=r"^\w{1,64}$")] | None = None
    """The id of a stored position to start from, such as an uploaded maze's. It brings its own settings."""
    position_name: Annotated[str, Field(pattern=r"^\P{Cc}{1,255}$")] | None = None
    """What the report calls that position, such as the name of the maze's file."""
    agents: Annotated[list[str], Field(min_length=1, max_length=MAX_AGENTS)]
    opponent: str | None = None
    round_robin: Annotated[bool, Field(strict=True)] = False
    games: Annotated[int, Field(strict=True, ge=1, le=MAX_GAMES)]
    seed: Seed = 1
    max_moves: Annotated[int, Field(strict=True, ge=1, le=MAX_MOVES)] | None = None

    def plan(self, catalogue: Catalogue, library: Library) -> Plan:
        """Raises InputError."""
        rules = rules_of(self.game)
        settings, start = checked_settings(rules, self.settings), None
        if self.position is not None:
            state = library.position(rules, self.position)
            settings, start = rules.settings(state), rules.position(state)
        agents = [catalogue.choose(self.game, spec).entrant for spec in self.agents]
        if self.round_robin:
            check_round_robin(rules, agents, self.opponent)
        opponent = None if self.round_robin else opponent_spec(rules, self.opponent)
        plan = Plan(
            conditions=Conditions(
                game=self.game,
                settings=settings,
                start=start,
                start_name=self.position_name if start else None,
                seed=self.seed,
                max_moves=self.max_moves,
            ),
            agents=agents,
            opponent=None if opponent is None else catalogue.choose(self.game, opponent).entrant,
            games=self.games,
            round_robin=self.round_robin,
        )
        if plan.total_games > MAX_GAMES_IN_ALL:
            raise InputError(
                f"that is {plan.total_games:,} games, and a run may have {MAX_GAMES_IN_ALL:,}; "
                "`pentacade bench` takes more"
            )
        return plan
