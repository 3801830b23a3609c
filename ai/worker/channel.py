"""The worker's end of a channel: one connection, one thread, and one object that answers its requests."""

import ctypes
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ai.outside.faults import describe_fault
from ai.outside.text import printable
from ai.worker import wire
from ai.worker.printed import printed
from games.errors import InputError

T = TypeVar("T")

_REPORT_SECONDS = 0.25


class Cancelled(BaseException):
    """The server no longer wants the answer."""


def dial(port: int, token: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(token.encode())
    return connection


class Channel(threading.Thread):
    """A request `[name, arguments]` calls the session's method of that name."""

    def __init__(self, port: int, token: str, create_session: Callable[[], object]) -> None:
        super().__init__(name=token, daemon=True)
        self._connection = dial(port, token)
        self._create_session = create_session
        self._guard = threading.Lock()
        self._cancelled = False
        self._interruptible = False

    def run(self) -> None:
        session = self._create_session()
        with self._connection, suppress(OSError, Cancelled):
            while True:
                name, arguments = wire.receive(self._connection)
                answer = _answer(session, name, arguments)
                if text := printed.take():
                    answer["printed"] = printable(text)
                wire.send(self._connection, answer)

    def cancel(self) -> None:
        """Ends this channel's thinking: at once in Python code, and when it returns in a kernel."""
        with self._guard:
            self._cancelled = True
            if self._interruptible and self.ident:
                self._interruptible = False
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self.ident), ctypes.py_object(Cancelled)
                )

    def interruptibly(self, work: Callable[[], T]) -> T:
        """Runs `work`, which must leave nothing half done if it is cancelled at any line."""
        try:
            with self._guard:
                if self._cancelled:
                    raise Cancelled
                self._interruptible = True
            return work()
        finally:
            with self._guard:
                self._interruptible = False

    @contextmanager
    def holding(self, lock: threading.Lock) -> Iterator[None]:
        """Takes turns with other channels. Time spent in line does not count towards the deadline."""
        while not lock.acquire(timeout=_REPORT_SECONDS):
            if self._cancelled:
                raise Cancelled
            wire.send(self._connection, {"waiting": True})
        try:
            yield
        finally:
            lock.release()


def current_channel() -> Channel:
    channel = threading.current_thread()
    assert isinstance(channel, Channel)
    return channel


def _answer(session: object, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"result": getattr(session, name)(**arguments)}
    except BaseException as error:  # A user's agent may well call sys.exit.
        line, traceback = describe_fault(error)
        if isinstance(error, InputError):
            return {"refused": line}
        return {"failed": line, "traceback": traceback}
