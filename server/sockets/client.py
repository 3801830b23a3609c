"""One connected socket."""

from typing import Any
from urllib.parse import parse_qsl

from engineio.packet import MESSAGE, Packet

from ai.worker.wire import encode
from server.visitors import visitor_of


def packet(namespace: str, event: str, data: object) -> Packet:
    """A Socket.IO event, encoded once however many clients get it."""
    prefix = "2" if namespace == "/" else f"2{namespace},"
    return Packet(MESSAGE, f'{prefix}["{event}",{encode(data)}]')


class Client:
    def __init__(self, namespace: str, transport: Any, environ: dict[str, Any]) -> None:
        self.namespace = namespace
        self.visitor = visitor_of(environ)
        self.query = dict(parse_qsl(environ.get("QUERY_STRING", "")))
        self.place: Any = None
        """Whatever the namespace's handlers want to remember, such as the room."""
        self._transport = transport

    @property
    def backlog(self) -> int:
        """Packets that wait to be written."""
        return int(self._transport.queue.qsize())

    def emit(self, event: str, data: object) -> None:
        self.send(packet(self.namespace, event, data))

    def send(self, packet: Packet) -> None:
        if not self._transport.closed:
            self._transport.queue.put(packet)
