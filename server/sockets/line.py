"""The connection under a websocket, as the server's websocket reader and the rooms use it."""

import socket
from contextlib import suppress
from typing import Any

from server import runtime
from server.rates import Bucket

BYTES_A_SECOND = 64 * 2**10
_READ_BYTES = 2048
_SEND_BUFFER_BYTES = 64 * 2**10
"""Left alone, the system would hold megabytes for a client that has stopped reading."""


class Line:
    """Stands in for the socket. It is quicker, and whatever a client sends, others get their turn."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._raw = runtime.unwrapped(connection)
        self._raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        self._raw.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # Reading has no timeout.
        self.watch = runtime.Watch(connection)
        self._read = b""
        self._allowance = Bucket(BYTES_A_SECOND, BYTES_A_SECOND)
        self._lock = runtime.new_lock()
        self._writers = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._connection, name)

    def recv(self, count: int) -> bytes:
        """The reader takes a message in four small bites, which here cost one system call."""
        while not self._read:
            self.watch.wait()
            with suppress(BlockingIOError):
                self._read = self._raw.recv(_READ_BYTES)
                if delay := self._allowance.take(len(self._read)):
                    runtime.sleep(delay)
                break
        data, self._read = self._read[:count], self._read[count:]
        return data

    def sendall(self, data: bytes) -> None:
        self._writers += 1
        try:
            with self._lock:
                self._connection.sendall(data)
        finally:
            self._writers -= 1

    def send_now(self, data: bytes) -> bool:
        """Never waits. It declines while anything else is still being written."""
        if self._writers:
            return False
        try:
            sent = self._raw.send(data)
        except OSError:
            return False
        if sent < len(data):
            self._writers += 1
            self._lock.acquire()  # At once, so that nothing gets in between the two parts.
            runtime.spawn(self._finish, data[sent:])
        return True

    def shutdown(self, how: int) -> None:
        with suppress(OSError):  # A client that has already left is not worth a line in the terminal.
            self._raw.shutdown(how)

    def close(self) -> None:
        """Wakes the reader. The web server closes the socket itself, once the reader is done."""
        self.shutdown(socket.SHUT_RDWR)

    def _finish(self, rest: bytes) -> None:
        try:
            self._connection.sendall(rest)
        except (OSError, EOFError):
            self.close()
        finally:
            self._writers -= 1
            self._lock.release()
