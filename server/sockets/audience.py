"""Numbers frames, and gives a client that cannot keep up only the newest."""

from collections.abc import Iterator
from itertools import starmap
from typing import Annotated, Any

from pydantic import Field

from games.errors import Model
from server.quick_json import encode
from server.sockets.client import EVENT, Client, Message, prefix_of

MAX_BEHIND = 16
_CAUGHT_UP = 8
"""A page acknowledges every eighth frame, so one that has read them all is less than this behind."""
_MAX_BACKLOG = 64
"""Acknowledgements can be made up, so what waits to be written counts too."""


class Ack(Model):
    n: Annotated[int, Field(strict=True, ge=0)]


class _Viewer:
    __slots__ = ("acknowledged", "sent")

    def __init__(self) -> None:
        self.sent = self.acknowledged = -1


class Audience:
    def __init__(self, namespace: str = "/") -> None:
        self._namespace = namespace
        self._opening = f'{EVENT}{prefix_of(namespace)}["frame",'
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
        changed = ""
        for name, text in lasting.items():
            if self._lasting.get(name) != text:
                self._lasting[name] = text
                changed += _field(name, text)
        update = None
        for client, viewer in self._viewers.items():
            if viewer.sent < 0 or viewer.sent != self._n - 1:
                self._catch_up(client)
            elif viewer.sent - viewer.acknowledged < MAX_BEHIND and len(client.backlog) < _MAX_BACKLOG:
                update = update or self._message(changed)
                viewer.sent = self._n
                client.send(update)

    def acknowledge(self, client: Client, n: int) -> None:
        if viewer := self._viewers.get(client):
            viewer.acknowledged = max(viewer.acknowledged, min(n, viewer.sent))
            if viewer.sent < self._n:
                self._catch_up(client)

    def emit(self, event: str, data: object) -> None:
        """Any other event, to everyone who still reads."""
        message = Message.event(self._namespace, event, data)
        for client in self._viewers:
            if len(client.backlog) < _MAX_BACKLOG:
                client.send(message)

    def _catch_up(self, client: Client) -> None:
        viewer = self._viewers[client]
        missed = self._head and viewer.sent < self._n
        if missed and viewer.sent - viewer.acknowledged < _CAUGHT_UP and len(client.backlog) < _MAX_BACKLOG:
            viewer.sent, viewer.acknowledged = self._n, self._n - 1
            client.send(self._message("".join(starmap(_field, self._lasting.items()))))

    def _message(self, fields: str) -> Message:
        return Message(f"{self._opening}{encode(self._head + fields + '}')}]")


def _field(name: str, text: str) -> str:
    return f',"{name}":{text}'
