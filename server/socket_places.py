"""The places for pages' sockets, in all namespaces together."""

from collections import Counter
from time import monotonic
from typing import Protocol

from server.clients import Clients
from server.errors import TooMany, Unavailable

KEPT_SECONDS = 15
"""How long the place of a player whose connection has dropped is kept for them."""


class Socket(Protocol):
    visitor: str

    def hang_up(self) -> None: ...


class SocketPlaces:
    def __init__(self, clients: Clients, each: int, total: int, assured: int) -> None:
        self._clients, self._each, self._total, self._assured = clients, each, total, assured
        self._holders: dict[Socket, str] = {}
        self._counts: Counter[str] = Counter()
        self._kept_until: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self._holders)

    def take(self, socket: Socket) -> None:
        """Raises TooMany or Unavailable."""
        visitor, now = socket.visitor, monotonic()
        self._clients.note_arrival(visitor)
        if self._counts[visitor] >= self._each:
            raise TooMany(f"you already have as many open tabs as one visitor may ({self._each})")
        kept = self._kept_until.items()
        self._kept_until = {other: until for other, until in kept if until > now and other != visitor}
        if len(self._holders) + len(self._kept_until) >= self._total:
            displaced = self._clients.place_to_take(visitor, self._holders, self._assured)
            if displaced is None:
                raise Unavailable("the arcade is full just now")
            self._free(displaced)
            displaced.hang_up()
        self._holders[socket] = visitor
        self._counts[visitor] += 1

    def give_back(self, socket: Socket, has_dropped: bool) -> None:
        if socket not in self._holders:
            return
        self._free(socket)
        # Only so many, or leaving would be a way to hold them all.
        if has_dropped and self._clients.is_active(socket.visitor) and len(self._kept_until) < self._assured:
            self._kept_until[socket.visitor] = monotonic() + KEPT_SECONDS

    def _free(self, socket: Socket) -> None:
        visitor = self._holders.pop(socket)
        self._counts[visitor] -= 1
        if not self._counts[visitor]:
            del self._counts[visitor]
