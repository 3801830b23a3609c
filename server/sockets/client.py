"""One connected socket."""

import struct
from typing import Any, Self
from urllib.parse import parse_qsl

from engineio.packet import MESSAGE, Packet

from ai.worker.wire import encode
from server.sockets.line import Line
from server.visitors import visitor_of

LINE = "pentacade.line"
"""Where a request that opened a websocket keeps its Line."""
EVENT, _REPLY = "2", "3"
"""Socket.IO's types of packet."""
_WHOLE_TEXT = 0x81


def prefix_of(namespace: str) -> str:
    return "" if namespace == "/" else f"{namespace},"


class Message:
    """A Socket.IO packet, encoded once however many clients get it."""

    __slots__ = ("frame", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.frame = _websocket_frame(f"{MESSAGE}{text}".encode())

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
        self._line: Line | None = environ.get(LINE) if transport.upgraded else None

    @property
    def backlog(self) -> int:
        """Packets that wait to be written."""
        return int(self._transport.queue.qsize())

    def emit(self, event: str, data: object) -> None:
        self.send(Message.event(self.namespace, event, data))

    def send(self, message: Message) -> None:
        transport = self._transport
        if transport.closed:
            return
        # Going by the queue and its writer costs three times what the write itself does.
        if not (self._line and not transport.queue.qsize() and self._line.send_now(message.frame)):
            transport.queue.put(Packet(MESSAGE, message.text))


def _websocket_frame(payload: bytes) -> bytes:
    """RFC 6455, section 5.2."""
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", _WHOLE_TEXT, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", _WHOLE_TEXT, 126, size) + payload
    return struct.pack("!BBQ", _WHOLE_TEXT, 127, size) + payload
