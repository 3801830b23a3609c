"""Green threads, sockets and the web server. The only module that imports eventlet.

Nothing is monkey-patched, so whatever blocks must go through `off_hub` or a worker process.
"""

import logging
import os
import socket
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from time import monotonic
from types import SimpleNamespace
from typing import Any, TypeVar, cast

os.environ.setdefault(
    "EVENTLET_NO_GREENDNS", "yes"
)  # Nothing here looks a name up, and it is slow to import.
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # It warns that it gets only bug fixes.
    import eventlet
    from eventlet import greenio, hubs, semaphore, tpool, websocket, wsgi

T = TypeVar("T")

ASYNC_MODE = "eventlet"
MAX_CONNECTIONS = 4096
_SILENT_SECONDS = 60
_SLICE_SECONDS = 0.002
_REST_SECONDS = 0.001

log = logging.getLogger("pentacade")


def spawn(function: Callable[..., object], *arguments: Any) -> None:
    def run() -> None:
        try:
            function(*arguments)
        except Exception:
            log.exception("A background task failed")

    eventlet.spawn_n(run)


def sleep(seconds: float = 0) -> None:
    eventlet.sleep(seconds)


def new_lock(holders: int = 1) -> threading.Semaphore:
    """A lock that green threads get in the order in which they asked."""
    return cast(threading.Semaphore, semaphore.Semaphore(holders))


def off_hub(function: Callable[..., T], *arguments: Any) -> T:
    """Waits for a call that runs in a real thread. For waiting on the disk, not for computing."""
    return cast(T, tpool.execute(function, *arguments))


class Alarm:
    """Wakes the one green thread that waits on it. A ring while nobody waits ends the next wait."""

    def __init__(self) -> None:
        self._rung = False
        self._sleeper: Any = None
        self._timer: Any = None

    def ring(self) -> None:
        self.move(0)
        self._rung = True

    def move(self, seconds: float | None) -> None:
        """Gives the wait in progress another end, which is cheaper than waking the thread to tell it."""
        if self._sleeper and not self._rung:
            self._set(seconds)

    def wait(self, seconds: float | None = None) -> None:
        """Always lets other green threads run."""
        self._sleeper = eventlet.getcurrent()
        self._set(0 if self._rung else seconds)
        try:
            hubs.get_hub().switch()
        finally:
            self._sleeper, self._rung = None, False
            self._set(None)

    def _set(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = (
            None if seconds is None else hubs.get_hub().schedule_call_global(seconds, self._sleeper.switch)
        )


_bulk = new_lock()


def in_slices(steps: Iterable[object], urgent: bool = False) -> None:
    """Runs a long job to its end, a few steps at a time. No step may wait.

    All such jobs share one slice between two looks at the sockets, however many there are.
    An `urgent` one has a slice of its own.
    """
    remaining = iter(steps)
    while True:
        with nullcontext() if urgent else _bulk:
            eventlet.sleep(_REST_SECONDS)
            deadline = monotonic() + _SLICE_SECONDS
            for _ in remaining:
                if monotonic() > deadline:
                    break
            else:
                return


def listen(host: str, port: int) -> socket.socket:
    """A listener that fails if the port is taken, where eventlet's own would silently share it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Accepted connections inherit it.
    return cast(socket.socket, greenio.GreenSocket(listener))


def unwrapped(connection: socket.socket) -> socket.socket:
    """The real socket inside a green one. It raises BlockingIOError rather than wait."""
    return cast(socket.socket, cast(Any, connection).fd)


class Watch:
    """Waits for a socket to be readable, time after time, without signing it up with the hub each time."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._listener: Any = None
        self._reader: Any = None

    def wait(self) -> None:
        """Always lets other green threads run."""
        hub, self._reader = hubs.get_hub(), eventlet.getcurrent()
        if self._listener is None:
            self._listener = hub.add(
                hub.READ, self._connection.fileno(), self._wake, self._reader.throw, None
            )
        try:
            hub.switch()
        finally:
            self._reader = None

    def stop(self) -> None:
        """Must come before the socket is closed."""
        if self._listener:
            hubs.get_hub().remove(self._listener)
            self._listener = None

    def _wake(self, _descriptor: int) -> None:
        if self._reader:
            self._reader.switch()
        else:
            self.stop()  # The reader is busy, and the hub would spin until it came back.


def wrap_websocket(environ: dict[str, Any], wrap: Callable[[socket.socket], T]) -> T:
    """Has the websocket that this request opens use a wrapper of its socket."""
    wrapper = wrap(environ["eventlet.input"].get_socket())
    environ["eventlet.input"] = SimpleNamespace(get_socket=lambda: wrapper)
    return wrapper


def serve(listener: socket.socket, app: Callable[..., Iterable[bytes]]) -> None:
    _allow_open_files(2 * MAX_CONNECTIONS)
    websocket.RFC6455WebSocket._apply_mask = staticmethod(_unmask)
    wsgi.server(
        listener, app, max_size=MAX_CONNECTIONS, socket_timeout=_SILENT_SECONDS, log_output=False, debug=False
    )


def _unmask(data: bytes, mask: Iterable[int], length: int | None = None, offset: int = 0) -> bytes:
    """Takes the place of eventlet's loop over single bytes, the dearest step in reading a key."""
    size, start = len(data), offset % 4
    pad = (bytes(mask) * (size // 4 + 2))[start : start + size]
    return (int.from_bytes(data) ^ int.from_bytes(pad)).to_bytes(size)


def _allow_open_files(count: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < count:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, hard) if hard > 0 else count, hard))
