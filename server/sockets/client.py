"""One connected socket."""

from collections.abc import Sized
from typing import Any, Self
from urllib.parse import parse_qsl

from engineio.packet import MESSAGE, Packet

from server.quick_json import encode
from server.sockets.line import Line, websocket_frame
from server.visitors import visitor_of

LINE = "pentacade.line"
"""Where a request that opened a websocket keeps its Line."""
EVENT, _REPLY = "2", "3"
"""Socket.IO's types of packet."""


def prefix_of(namespace: str) -> str:
    return "" if namespace == "/" else f"{namespace},"


class Message:
    """A Socket.IO packet, encoded once however many clients get it."""

    __slots__ = ("frame", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.frame = websocket_frame(f"{MESSAGE}{text}")

    @classmethod
    def event(cls, namespace: str, event: str, data: object) -> Self:
        return cls(f'{EVENT}{prefix_of(namespace)}["{event}",{encode(data)}]')

    @classmethod
    def reply(cls, namespace: str, number: str, data: object) -> Self:
        return cls(f"{_REPLY}{prefix_of(namespace)}{number}[{encode(data)}]")


class Client:
    def __init__(self, namespace: str, transport: Any, environ: dict[str, Any]) -> None:
        self.namespace = namespace
        self.visitor = visitor_of(environ)
        self.query = dict(parse_qsl(environ.get("QUERY_STRING", "")))
        self.place: Any = None
        """Whatever the namespace's handlers want to remember, such as the room."""
        self._transport = transport
        self.backlog: Sized = transport.queue.queue
        """Packets that wait to be written."""
        self._line: Line | None = environ.get(LINE) if transport.upgraded else None

    def emit(self, event: str, data: object) -> None:
        self.send(Message.event(self.namespace, event, data))

    def send(self, message: Message) -> None:
        if self._transport.closed:
            return
        # Going by the queue and its writer costs three times what the write itself does.
        if self.backlog or not (self._line and self._line.send_soon(message.frame)):
            self._transport.queue.put(Packet(MESSAGE, message.text))
