"""Numbers frames, and gives a client that cannot keep up only the newest."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from ai.worker.wire import encode
from games.errors import Model
from server.sockets.client import Client, Message

MAX_BEHIND = 16
_CAUGHT_UP = 8
_MAX_BACKLOG = 64
"""Acknowledgements can be made up, so what waits to be written counts too."""


class Ack(Model):
    n: Annotated[int, Field(strict=True, ge=0)]


class _Viewer:
    __slots__ = ("acknowledged", "sent")

    def __init__(self) -> None:
        self.sent = self.acknowledged = -1


class Audience:
    def __init__(self, namespace: str = "/", event: str = "frame") -> None:
        self._namespace, self._event = namespace, event
        self._viewers: dict[Client, _Viewer] = {}
        self._n = 0
        self._head = ""
        self._lasting: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._viewers)

    def __iter__(self) -> Iterator[Client]:
        return iter(self._viewers)

    def add(self, client: Client) -> None:
        """Sends it the newest frame, in full."""
        self._viewers[client] = _Viewer()
        self._catch_up(client)

    def remove(self, client: Client) -> None:
        self._viewers.pop(client, None)

    def publish(self, frame: dict[str, Any], **lasting: str) -> None:
        """`lasting` fields are encoded JSON. Each is sent only to clients that do not have that value."""
        self._n += 1
        self._head = encode({"n": self._n, **frame})[:-1]
        changed = {name: text for name, text in lasting.items() if self._lasting.get(name) != text}
        self._lasting.update(changed)
        update = None
        for client, viewer in self._viewers.items():
            if viewer.sent < 0 or viewer.sent != self._n - 1:
                self._catch_up(client)
            elif viewer.sent - viewer.acknowledged < MAX_BEHIND and client.backlog < _MAX_BACKLOG:
                update = update or self._message(changed)
                viewer.sent = self._n
                client.send(update)

    def acknowledge(self, client: Client, n: int) -> None:
        if viewer := self._viewers.get(client):
            viewer.acknowledged = max(viewer.acknowledged, min(n, viewer.sent))
            self._catch_up(client)

    def emit(self, event: str, data: object) -> None:
        """Any other event, to everyone who still reads."""
        message = Message.event(self._namespace, event, data)
        for client in self._viewers:
            if client.backlog < _MAX_BACKLOG:
                client.send(message)

    def _catch_up(self, client: Client) -> None:
        viewer = self._viewers[client]
        missed = self._head and viewer.sent < self._n
        if missed and viewer.sent - viewer.acknowledged < _CAUGHT_UP and client.backlog < _MAX_BACKLOG:
            viewer.sent, viewer.acknowledged = self._n, self._n - 1
            client.send(self._message(self._lasting))

    def _message(self, lasting: dict[str, str]) -> Message:
        fields = "".join([f',"{name}":{text}' for name, text in lasting.items()])
        return Message.event(self._namespace, self._event, f"{self._head}{fields}}}")
