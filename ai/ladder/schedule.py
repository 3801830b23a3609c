"""Chooses the games that say most about a ladder's order for their cost, and says when it is settled."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from ai.ladder.terms import Result, Standing

MIN_GAMES = 20
MAX_GAMES = 200
MAX_SECONDS = 20 * 60
"""A version that has had this many games, or this much play, is left level with those that it overlaps."""

_MIN_GAME_SECONDS = 0.2
"""Quicker games cost about alike, since starting the agents takes most of their time."""
_ELO_PER_TENFOLD_ODDS = 400
_GAMES_TO_KNOW_A_PAIR = 5


class Pairing(NamedTuple):
    version: str
    opponent: str | None


class Schedule:
    """A view of one ladder at one moment. `versions` are those that are on it now."""

    def __init__(
        self, versions: Sequence[str], results: Sequence[Result], standings: Mapping[str, Standing]
    ) -> None:
        self._versions = versions
        self._standings = {version: standings[version] for version in versions if version in standings}
        self._met = Counter((result.version, result.opponent) for result in results)
        seconds = defaultdict(list)
        for result in results:
            seconds[result.version].append(result.seconds)
            seconds[result.opponent or ""].append(result.seconds)
        self._games = {version: len(seconds[version]) for version in versions}
        self._cost = {each: max(median(seconds[each] or [0]), _MIN_GAME_SECONDS) for each in versions}

    def unsettled(self) -> list[str]:
        """Returns the versions that want more games, the most pressing first.

        Newcomers come first. After them it is the one whose place is in doubt against the most rivals,
        for the time that has been spent on it.
        """
        needs = {}
        for version, games in self._games.items():
            spent = games * self._cost[version]
            if games < 2 or (games < MIN_GAMES and spent < MAX_SECONDS):
                needs[version] = (1, -spent)
            elif games < MAX_GAMES and spent < MAX_SECONDS and (rivals := self._rivals(version)):
                needs[version] = (0, rivals / spent)
        return sorted(needs, key=needs.__getitem__, reverse=True)

    def next_pairing(self, seats: int, busy: Collection[str | None]) -> Pairing | None:
        """Returns who should play next, of those who are not playing already."""
        wanting = self.unsettled()
        version = next((version for version in wanting if version not in busy), None)
        if version is None or seats == 1:
            return Pairing(version, None) if version else None
        free = [other for other in self._versions if other != version and other not in busy]
        worth = {other: self._worth(version, other) * (2 if other in wanting else 1) for other in free}
        return Pairing(version, max(free, key=worth.__getitem__)) if free else None

    def _rivals(self, version: str) -> int:
        """Returns how many intervals overlap this version's. One with no width can get no narrower."""
        own = self._standings[version]
        overlaps = sum(own.low < other.high and other.low < own.high for other in self._standings.values())
        return overlaps - 1 if own.low < own.high else 0

    def _worth(self, version: str, opponent: str) -> float:
        """Returns what a game between them would tell, for each second that it takes.

        A game tells most when its result is least certain. Pairs that have met count for less, since one
        agent may simply have another's measure.
        """
        own, other = self._standings.get(version), self._standings.get(opponent)
        lead = own.value - other.value if own and other else 0
        chance = 1 / (1 + 10 ** (-lead / _ELO_PER_TENFOLD_ODDS))
        met = self._met[version, opponent] + self._met[opponent, version]
        cost = max(self._cost[version], self._cost[opponent])
        return float(chance * (1 - chance) / (1 + met / _GAMES_TO_KNOW_A_PAIR) / cost)
