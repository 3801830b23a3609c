"""Where requests come from, and who gives way when the arcade is full.

A cookie alone cannot share it out, since a program that drops its own is a new visitor each time. Nor can
an address, since a class shares one. So an address may use whatever is free, and gives back what it holds
beyond its share when others need it. Within an address, what tells people from such a program is that each
of them stays: their page goes on being heard from.
"""

from collections import Counter
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from ipaddress import IPv6Address, ip_address, ip_network
from math import inf
from time import monotonic
from typing import NamedTuple, TypeVar

T = TypeVar("T")

IDLE_SECONDS = 60
"""A visitor who has done something since keeps their place against others at the same address."""
STAY_SECONDS = 1
PRESENT_SECONDS = 10
"""A visitor whose pages have been silent for longer has left."""
DISPLACED_SECONDS = 20
"""A visitor who has lost a place takes nobody else's for this long, or two pages would trade one for ever."""
_VISITORS_REMEMBERED = 20_000
_HOUSEHOLD_PREFIX_BITS = 64


class Source(NamedTuple):
    """Requests that count together, whatever visitor each claims to be."""

    address: str
    has_cookie: bool


UNKNOWN = Source("", has_cookie=False)
current_source = ContextVar("current_source", default=UNKNOWN)
"""That of the request or the socket which this green thread serves."""


def counted_address(address: str) -> str:
    """Returns the address, or for IPv6 its network, since one machine may use any address of that."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((int(parsed), _HOUSEHOLD_PREFIX_BITS), strict=False))
    return address


class Standing(IntEnum):
    PASSING = 0
    """Not yet heard from twice, STAY_SECONDS apart."""
    LEFT = 1
    PRESENT = 2


@dataclass(slots=True)
class _Presence:
    source: Source = UNKNOWN
    arrived: float = -inf
    active: float = -inf
    displaced: float = -inf
    first_heard: float = inf
    heard: float = -inf

    @property
    def has_stayed(self) -> bool:
        return self.heard >= self.first_heard + STAY_SECONDS

    @property
    def standing(self) -> Standing:
        if not self.has_stayed:
            return Standing.PASSING
        return Standing.PRESENT if monotonic() < self.heard + PRESENT_SECONDS else Standing.LEFT


_FORGOTTEN = _Presence()


class Clients:
    def __init__(self) -> None:
        self._visitors: dict[str, _Presence] = {}
        """The one last heard from comes last."""

    def note_arrival(self, visitor: str) -> None:
        """Records that the current request asks for a place."""
        presence = self._remember(visitor)
        presence.source, presence.arrived = current_source.get(), monotonic()

    def note_presence(self, visitor: str, is_active: bool = False) -> None:
        """Records that a page of theirs is open, and with `is_active` that they have done something in it."""
        presence, now = self._remember(visitor), monotonic()
        presence.source, presence.heard = current_source.get(), now
        presence.first_heard = min(presence.first_heard, now)
        if is_active:
            presence.active = now

    def standing(self, visitor: str) -> Standing:
        return self._visitors.get(visitor, _FORGOTTEN).standing

    def is_active(self, visitor: str) -> bool:
        return monotonic() < self._visitors.get(visitor, _FORGOTTEN).active + IDLE_SECONDS

    def place_to_take(self, visitor: str, holders: Mapping[T, str], assured: int) -> T | None:
        """Returns the place that goes to this visitor when none is free, if any does.

        `holders` has each place's visitor. An address with no more than `assured` places loses none.
        """
        asker, now = self._visitors.get(visitor, _FORGOTTEN), monotonic()
        if now < asker.displaced + DISPLACED_SECONDS or not holders:
            return None
        held = {place: self._visitors.get(holder, _FORGOTTEN) for place, holder in holders.items()}
        counts = Counter(presence.source.address for presence in held.values())
        (address, most), own = counts.most_common(1)[0], asker.source.address
        is_neighbour = most <= counts[own] + 1
        if is_neighbour:
            address = own
        if counts[address] <= assured:
            return None
        offered = {
            place: (presence.has_stayed, presence.active, presence.source.has_cookie, presence.arrived)
            for place, presence in held.items()
            if presence.source.address == address
            and presence is not asker
            and not (is_neighbour and presence.has_stayed and now < presence.active + IDLE_SECONDS)
        }
        if not offered:
            return None
        place = min(offered, key=offered.__getitem__)
        if held[place] is not _FORGOTTEN:
            held[place].displaced = now
        return place

    def job_to_displace(self, visitor: str, owners: Mapping[T, str]) -> T | None:
        """Returns the race or the run that gives way to this visitor's, if any does.

        Its owner is passing, or stands lower than this visitor, or is at an address with more than its share.
        """
        asker = self._visitors.get(visitor, _FORGOTTEN)
        held = {job: self._visitors.get(owner, _FORGOTTEN) for job, owner in owners.items()}
        counts = Counter(owner.source.address for owner in held.values())
        offered = {
            job: (owner.standing, -counts[owner.source.address], owner.heard)
            for job, owner in held.items()
            if not owner.has_stayed
            or owner.standing < asker.standing
            or (asker.has_stayed and counts[owner.source.address] > counts[asker.source.address] + 1)
        }
        return min(offered, key=offered.__getitem__, default=None)

    def _remember(self, visitor: str) -> _Presence:
        presence = self._visitors.pop(visitor, _Presence())
        self._visitors[visitor] = presence
        if len(self._visitors) > _VISITORS_REMEMBERED:
            del self._visitors[next(iter(self._visitors))]
        return presence
