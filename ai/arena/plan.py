"""What a bench will play: the conditions that all agents share, and one job for each game."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import PurePath
from typing import NamedTuple
from zlib import crc32

from ai.arena.limits import DEFAULT_OPPONENT
from ai.runtime.entrant import Entrant
from ai.runtime.snapshot import Snapshots
from games.chance import Seed, wrapped_seed
from games.errors import InputError, Model, validated
from games.match import opening
from games.registry import find_game
from games.rules import AnyRules, Position, Scalar


class Conditions(Model):
    """All that decides a game, besides who plays it."""

    game: str
    settings: dict[str, Scalar]
    start: Position | None = None
    """Where every game begins, if a user's file says so."""
    start_name: str | None = None
    """What reports call that start, such as the name of an uploaded maze's file."""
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
    rival: str | None = None
    """In a round robin, the other agent's label."""

    def opposite(self, label: str) -> "Slot":
        """Returns the rival's slot for this game of the agent with this label."""
        return Slot(self.seed, 1 - self.seat, label)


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
    """For each agent, or in a round robin for each pair."""
    round_robin: bool = False

    @property
    def games_per_agent(self) -> int:
        return self.games * (len(self.agents) - 1 if self.round_robin else 1)

    @property
    def total_games(self) -> int:
        return self.games_per_agent * len(self.agents) // (2 if self.round_robin else 1)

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

    def slots_of(self, index: int) -> list[Slot]:
        """Returns all the games of one agent."""
        if not self.round_robin:
            return self.slots()
        label = self.agents[index].label
        return [
            slot for rival in self.agents if rival.label != label for slot in self._match(label, rival.label)
        ]

    def order(self) -> Iterator[tuple[int, Slot]]:
        """Yields every game, with its agent's index.

        Built-in agents take turns, so that a run that stops early can still compare them. Each outside agent
        plays all its games together, so that its packages are imported once. In a round robin two agents
        at a time meet all the later ones, since a referee keeps only a few agents' packages loaded.
        """
        if self.round_robin:
            pairs = combinations(range(len(self.agents)), 2)
            for a, b in sorted(pairs, key=lambda pair: (pair[0] // 2, pair[1])):
                yield from ((a, slot) for slot in self._match(self.agents[a].label, self.agents[b].label))
            return
        slots = self.slots()
        built_in = [index for index, agent in enumerate(self.agents) if agent.kind == "built-in"]
        yield from ((index, slot) for slot in slots for index in built_in)
        yield from (
            (index, slot) for index in range(len(self.agents)) if index not in built_in for slot in slots
        )

    def _match(self, label: str, rival: str) -> list[Slot]:
        """Returns an agent's games against a rival. Their names decide who begins an odd game."""
        starter = sorted([label, rival])[pairing_number(label, rival) % 2]
        return [Slot(seed, seat if label == starter else 1 - seat, rival) for seed, seat, _ in self.slots()]


def pairing_number(label: str, rival: str) -> int:
    """Returns a hash of two agents' names, which is the same in either order and in any folder."""
    return crc32(ascii(sorted(PurePath(name).name for name in (label, rival))).encode())


def check_round_robin(rules: AnyRules, agents: Sequence[Entrant], opponent: str | None) -> None:
    """Raises InputError unless these agents can all play each other."""
    if len(rules.seats) == 1:
        raise InputError(f"{rules.name} is for one player, so it has no round robin")
    if opponent is not None:
        raise InputError("in a round robin the agents play each other, so it takes no opponent")
    if len(agents) < 2:
        raise InputError("a round robin needs at least two agents")
    ((label, times),) = Counter(agent.label for agent in agents).most_common(1)
    if times > 1:
        raise InputError(f"{label} is entered more than once, and a round robin needs a name for each agent")


def checked_settings(rules: AnyRules, given: Mapping[str, object]) -> dict[str, Scalar]:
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
