"""Connects workers to the server over loopback sockets, since Windows pipes cannot be green."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from socket import socket
from time import monotonic

from ai.worker import wire
from server import runtime

_GREETING_SECONDS = 30
_CHECK_SECONDS = 0.1


class Switchboard:
    """Hands each incoming connection to whoever expects its one-time token."""

    def __init__(self) -> None:
        self._listener = runtime.listen("127.0.0.1", 0)
        self.port: int = self._listener.getsockname()[1]
        self._expected: dict[bytes, Callable[[socket], None]] = {}
        runtime.spawn(self._accept)

    def connect(
        self, invite: Callable[[str], object], alive: Callable[[], bool], seconds: float
    ) -> tuple[str, socket]:
        """Passes a new token to `invite`, and waits for the connection that brings it. Raises OSError."""
        token = secrets.token_hex(wire.TOKEN_LENGTH // 2)
        arrived: list[socket] = []
        alarm = runtime.Alarm()

        def welcome(connection: socket) -> None:
            arrived.append(connection)
            alarm.ring()

        self._expected[token.encode()] = welcome
        try:
            invite(token)
            deadline = monotonic() + seconds
            while not arrived:
                if not alive() or monotonic() > deadline:
                    raise ConnectionError("the worker did not connect")
                alarm.wait(_CHECK_SECONDS)
        finally:
            self._expected.pop(token.encode(), None)
        return token, arrived[0]

    def close(self) -> None:
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError, EOFError):
            while True:
                runtime.spawn(self._greet, self._listener.accept()[0])

    def _greet(self, connection: socket) -> None:
        connection.settimeout(_GREETING_SECONDS)
        try:
            self._expected.pop(bytes(wire.read_exactly(connection, wire.TOKEN_LENGTH)))(connection)
        except (OSError, KeyError):
            connection.close()
