"""What routes, rooms and the other parts of one server share."""

from contextlib import ExitStack, suppress
from typing import cast

from flask import current_app
from prometheus_client import CollectorRegistry

from server import runtime
from server.agents.catalogue import Catalogue
from server.clients import Clients
from server.config import Config
from server.errors import Unavailable
from server.socket_places import SocketPlaces
from server.storage.database import Database
from server.storage.host_key import HostKey
from server.storage.leases import Leases
from server.storage.library import Library
from server.storage.rescue import rescue_unsaved
from server.storage.saved_weights import SavedWeights


class Services:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.closing = ExitStack()
        """Its callbacks run when the server stops, the last one added first."""
        self.metrics = CollectorRegistry()
        self.database = Database(config.database or config.data)
        self.closing.callback(self.database.close)
        self.leases = Leases(self.database, config, self.metrics)
        self.closing.callback(self.leases.close)
        self.catalogue = Catalogue(config)
        self.closing.callback(self.catalogue.close)
        self.pool = self.catalogue.pool
        self.library = Library(self.database, self.leases, self.pool, config.limits)
        self.closing.callback(rescue_unsaved, self.database, self.library.writer)
        self.closing.callback(self.library.writer.close)
        self.saved_weights = SavedWeights(self.database, config.data, self.catalogue.announce)
        self.leases.on_beat.append(self.saved_weights.sync)
        with suppress(Unavailable):
            self.saved_weights.sync()
        self.host_key = HostKey(self.database)
        self.closing.callback(self.host_key.close)
        self.clients = Clients()
        limits, sockets = config.limits, min(config.limits.sockets, runtime.capacity().pages)
        self.sockets = SocketPlaces(self.clients, limits.sockets_per_visitor, sockets, limits.sockets_assured)
        self.address: str | None = None
        """The URL at which other machines reach this one, if they can."""


def current_services() -> Services:
    return cast(Services, current_app.extensions["pentacade"])
