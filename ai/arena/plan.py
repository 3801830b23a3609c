"""What a bench will play: the conditions that all agents share, and one job for each game."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ai.arena.limits import DEFAULT_OPPONENT
from ai.runtime.entrant import Entrant
from ai.runtime.snapshot import Snapshots
from games.chance import Seed, wrapped_seed
from games.errors import InputError, Model, validated
from games.match import opening
from games.registry import find_game
from games.rules import AnyRules, Position


class Conditions(Model):
    """All that decides a game, besides who plays it."""

    game: str
    settings: dict[str, Any]
    start: Position | None = None
    """Where every game begins, if a user's file says so."""
    seed: Seed = 1
    max_moves: int | None = None
    move_timeout: float | None = None

    @property
    def rules(self) -> AnyRules:
        return find_game(self.game).rules


class Slot(NamedTuple):
    """Which of an agent's games this is. Two-player games come in pairs that share a seed."""

    seed: int
    seat: int


class Job(Model):
    conditions: Conditions
    slot: Slot
    agent: Entrant
    opponent: Entrant | None
    wants_replay: bool


class Plan(Model):
    conditions: Conditions
    agents: list[Entrant]
    opponent: Entrant | None = None
    games: int

    @property
    def entrants(self) -> list[Entrant]:
        return [*self.agents, *filter(None, [self.opponent])]

    def with_snapshots(self, snapshots: Snapshots) -> "Plan":
        """Returns a plan whose every game plays the agents' files as they are now."""
        entrants = snapshots.take_all(self.entrants)
        opponent = entrants.pop() if self.opponent else None
        return self.model_copy(update={"agents": entrants, "opponent": opponent})

    def slots(self) -> list[Slot]:
        first, seats = self.conditions.seed, len(self.conditions.rules.seats)
        return [Slot(wrapped_seed(first + game // seats), game % seats) for game in range(self.games)]

    def order(self) -> Iterator[tuple[int, Slot]]:
        """Yields every game, with its agent's index.

        Built-in agents take turns, so that a run that stops early can still compare them. Each outside agent
        plays all its games together, so that its packages are imported once.
        """
        slots = self.slots()
        built_in = [index for index, agent in enumerate(self.agents) if agent.kind == "built-in"]
        yield from ((index, slot) for slot in slots for index in built_in)
        yield from (
            (index, slot) for index in range(len(self.agents)) if index not in built_in for slot in slots
        )


def checked_settings(rules: AnyRules, given: Mapping[str, Any]) -> dict[str, Any]:
    """Returns every setting, in its own type. Nothing here can name a file."""
    settings = validated(rules.settings_model, given, "settings").model_dump(mode="json")
    opening(rules, 0, **settings)  # Some settings are wrong only together.
    return settings


def opponent_spec(rules: AnyRules, given: str | None) -> str | None:
    if len(rules.seats) > 1:
        return DEFAULT_OPPONENT if given is None else given
    if given is not None:
        raise InputError(f"{rules.name} is for one player, so it takes no opponent")
    return None
