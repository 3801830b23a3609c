"""Keeps the games in which no person moved within their share of the database."""

from contextlib import suppress
from functools import partial

from server import runtime
from server.errors import HeldElsewhere, Unavailable
from server.live.registry import RoomRegistry
from server.services import Services
from server.storage import agent_games
from server.storage.writer import GAME_LEASE

CHECK_SECONDS = 60.0
_REST_SECONDS = 0.05
"""Between two lots of games, of which a database that was never measured has many."""


class AgentGames:
    def __init__(self, services: Services, rooms: RoomRegistry) -> None:
        self._services, self._database, self._rooms = services, services.database, rooms
        self._closed = False
        runtime.spawn(self._run)

    def close(self) -> None:
        self._closed = True

    def enforce(self) -> None:
        """Raises Unavailable."""
        self._services.leases.take("agent-games")  # One server does it for all.
        self._measure()
        limit = self._services.config.limits.agent_game_bytes
        for key in self._database.browse(partial(agent_games.surplus, max_bytes=limit)):
            self._drop(key)

    def _run(self) -> None:
        runtime.sleep(CHECK_SECONDS)
        while not self._closed:
            with suppress(Unavailable):
                self.enforce()
            runtime.sleep(CHECK_SECONDS)

    def _measure(self) -> None:
        after = ""
        while sizes := self._database.browse(partial(agent_games.measure, after=after)):
            self._database.run(partial(agent_games.save_sizes, sizes=sizes))
            after = str(sizes[-1]["key"])
            runtime.sleep(_REST_SECONDS)

    def _drop(self, key: str) -> None:
        """Deletes a game, unless it is open on some server, or has been played on since it was measured."""
        writer = self._services.library.writer
        with suppress(HeldElsewhere):
            self._services.leases.take(GAME_LEASE + key)
            writer.flush(key)
            is_agents = self._database.browse(partial(agent_games.is_agents_game, key=key))
            if is_agents and not self._rooms.is_open(key) and not writer.unsaved_game(key):
                writer.delete_game(key)
                writer.flush(key)
