"""Limits on how fast, and how much at once, one visitor may ask. They hold one who drops their cookie too."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from time import monotonic

from server.clients import Source, Standing, current_source
from server.errors import TooMany, Unavailable

_VISITORS_REMEMBERED = 10_000
VISITORS_PER_SOURCE = 30
"""All the visitors at one address may ask as fast as this many who never stop."""


class Bucket:
    """Fills at `rate` a second, up to `burst`."""

    __slots__ = ("_burst", "_filled", "_rate", "level")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self.level = burst
        self._filled = monotonic()

    def take(self, amount: float = 1) -> float:
        """Takes it, if need be on credit, and gives the seconds until the debt is paid."""
        now = monotonic()
        self.level = min(self._burst, self.level + (now - self._filled) * self._rate) - amount
        self._filled = now
        return 0 if self.level >= 0 else -self.level / self._rate


class RateLimit:
    """`what` names the things counted, as in "too many new games"."""

    def __init__(self, what: str, rate: float, burst: float) -> None:
        self._what, self._rate, self._burst = what, rate, burst
        self._buckets: dict[Hashable, Bucket] = {}
        """The one last used comes last."""

    def check(self, visitor: str, standing: Standing = Standing.PASSING) -> None:
        """Counts one, or raises TooMany. Passing visitors cannot use up the rate of those who stay."""
        if not (self._take(visitor, 1) and self._take((current_source.get(), standing), VISITORS_PER_SOURCE)):
            raise TooMany(f"too many {self._what} in a short time; wait a moment and try again")

    def _take(self, key: Hashable, scale: int) -> bool:
        bucket = self._buckets.pop(key, None) or Bucket(scale * self._rate, scale * self._burst)
        self._buckets[key] = bucket
        if len(self._buckets) > _VISITORS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if bucket.take():
            bucket.level += 1
            return False
        return True


class Quota:
    """How many of something may be under way at once, for one visitor and for all.

    Past the `total` there are spare places, for those sources that hold few.
    """

    def __init__(self, what: str, each: int, total: int) -> None:
        self._what, self._each, self._total = what, each, total
        self._spare = max(2, total // 2)
        self._held: dict[str, list[Source]] = {}
        self._by_source: Counter[Source] = Counter()

    def take(self, visitor: str) -> None:
        source, count = current_source.get(), self._by_source.total()
        if len(self._held.get(visitor, ())) >= self._each:
            raise TooMany(f"you already have as many {self._what} as one visitor may ({self._each})")
        if count >= self._total + (self._spare if self._by_source[source] < self._spare // 2 else 0):
            raise Unavailable(f"the arcade has all the {self._what} that it can take; please try again soon")
        self._held.setdefault(visitor, []).append(source)
        self._by_source[source] += 1

    def give_back(self, visitor: str) -> None:
        self._by_source -= Counter([self._held[visitor].pop()])
        if not self._held[visitor]:
            del self._held[visitor]

    @contextmanager
    def held(self, visitor: str) -> Iterator[None]:
        self.take(visitor)
        try:
            yield
        finally:
            self.give_back(visitor)
