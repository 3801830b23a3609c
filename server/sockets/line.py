"""The connection under a websocket, as the server's websocket reader and the rooms use it."""

import socket
import struct
from collections.abc import Callable
from contextlib import suppress

from server import runtime
from server.rates import Bucket

BYTES_A_SECOND = 64 * 2**10
_READ_BYTES = 2048
_SEND_BUFFER_BYTES = 64 * 2**10
"""Left alone, the system would hold megabytes for a client that has stopped reading."""

# RFC 6455, section 5.2.
_WHOLE_TEXT, _MASKED = 0x81, 0x80
_TWO_BYTE_SIZE, _EIGHT_BYTE_SIZE = 126, 127
_SHORT_HEADER = 6
_EVENT = b"42"
"""Engine.IO's type for a message, and Socket.IO's for an event."""


def websocket_frame(text: str) -> bytes:
    payload = text.encode()
    size = len(payload)
    if size < _TWO_BYTE_SIZE:
        return struct.pack("!BB", _WHOLE_TEXT, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", _WHOLE_TEXT, _TWO_BYTE_SIZE, size) + payload
    return struct.pack("!BBQ", _WHOLE_TEXT, _EIGHT_BYTE_SIZE, size) + payload


class Line(runtime.Reader):
    """Stands in for the socket. It is quicker, and whatever a client sends, others get their turn."""

    def __init__(self, connection: socket.socket) -> None:
        super().__init__(connection, _READ_BYTES)
        self.raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        self.raw.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # Reading has no timeout.
        self.on_event: Callable[[str], None] | None = None
        self._allowance = Bucket(BYTES_A_SECOND, BYTES_A_SECOND)
        self._uncounted = 0
        """Bytes are charged for in lots, since a key is only a few."""
        self._lock = runtime.new_lock()
        self._writers = 0
        self._unsent = b""

    def skim(self) -> None:
        """Gives short events to `on_event`, until something comes that needs the libraries.

        Their way to a key costs more than the move that it makes.
        """
        while self.on_event:
            if not self.unread:
                self.fill()
            data = self.unread
            if len(data) < _SHORT_HEADER or data[0] != _WHOLE_TEXT:
                return
            size = data[1] ^ _MASKED
            end = _SHORT_HEADER + size
            if size >= _TWO_BYTE_SIZE or len(data) < end:
                return
            text = runtime.unmask(data[_SHORT_HEADER:end], data[2:_SHORT_HEADER])
            if not (text.startswith(_EVENT) and text.isascii()):
                return
            self.unread = data[end:]
            self.on_event(text[1:].decode())

    def fill(self) -> None:
        super().fill()
        self._uncounted += len(self.unread)
        if self._uncounted >= _READ_BYTES:
            delay, self._uncounted = self._allowance.take(self._uncounted), 0
            runtime.sleep(delay)

    def settimeout(self, seconds: float) -> None:
        self.connection.settimeout(seconds)

    def sendall(self, data: bytes) -> None:
        self._flush()
        self._writers += 1
        try:
            with self._lock:
                self.connection.sendall(data)
        finally:
            self._writers -= 1

    def send_soon(self, data: bytes) -> bool:
        """Never waits. It declines while anything else is still being written.

        Each write wakes the system's networking, so they are made together, once the rooms are done.
        """
        if self._writers:
            return False
        if not self._unsent:
            runtime.before_resting(self._flush)
        self._unsent += data
        return True

    def shutdown(self, how: int) -> None:
        with suppress(OSError):  # A client that has already left is not worth a line in the terminal.
            self.raw.shutdown(how)

    def close(self) -> None:
        """Wakes the reader. The web server closes the socket itself, once the reader is done."""
        self.shutdown(socket.SHUT_RDWR)

    def _flush(self) -> None:
        data, self._unsent = self._unsent, b""
        try:
            sent = self.raw.send(data) if data else 0
        except OSError:
            sent = 0
        if sent < len(data):
            self._writers += 1
            self._lock.acquire()  # It is free, and nothing may get in between the two parts.
            runtime.spawn(self._finish, data[sent:])

    def _finish(self, rest: bytes) -> None:
        try:
            self.connection.sendall(rest)
        except (OSError, EOFError):
            self.close()
        finally:
            self._writers -= 1
            self._lock.release()
