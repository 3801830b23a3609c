"""Green threads, sockets and the web server. The only module that imports eventlet.

Nothing is monkey-patched, so whatever blocks must go through `off_hub` or a worker process.
"""

import errno
import io
import logging
import os
import re
import socket
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from time import perf_counter
from typing import NamedTuple, TypeVar, cast
from wsgiref.types import WSGIEnvironment

from server.rates import Bucket

# Nothing here looks a name up, and the resolver is slow to import.
os.environ.setdefault("EVENTLET_NO_GREENDNS", "yes")
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # It warns that it gets only bug fixes.
    import eventlet
    from eventlet import event, greenio, hubs, semaphore, tpool, wsgi
    from eventlet.hubs import selects

T = TypeVar("T")

ASYNC_MODE = "eventlet"
_LONG_LINE_BYTES = 4096
_OWN_COOKIE = re.compile(rb"(?<=[:; ])pentacade_[^;\r\n]*")
WEBSOCKET_BYTES_PER_SECOND = 128 * 2**10
_READ_AHEAD_BYTES = 512
_MIN_READ_BYTES = 64
"""What a read counts as, however little it brings."""
_SEND_BUFFER_BYTES = 64 * 2**10
"""Left alone, the system would hold megabytes for a client that has stopped reading."""
_ACCEPT_RETRY_SECONDS = 0.05
_SLICE_SECONDS = 0.002
_REST_SECONDS = 0.001

log = logging.getLogger("pentacade")


class Capacity(NamedTuple):
    connections: int
    """Any more wait to be accepted."""
    pages: int
    outside_agents: int
    keeps_alive: bool
    """Whether a connection stays open between requests, of which a browser then holds six."""
    silent_seconds: float


_USUAL = Capacity(connections=4096, pages=3000, outside_agents=120, keeps_alive=True, silent_seconds=60)
_WITH_SELECT = Capacity(connections=380, pages=300, outside_agents=40, keeps_alive=False, silent_seconds=10)
"""Windows has only `select`, which raises past 512 sockets. Workers, and writes that wait, count too."""


def capacity() -> Capacity:
    return _WITH_SELECT if isinstance(hubs.get_hub(), selects.Hub) else _USUAL


def spawn(function: Callable[..., object], *arguments: object) -> None:
    def run() -> None:
        try:
            function(*arguments)
        except Exception:
            log.exception("A background task failed")

    eventlet.spawn_n(run)


def sleep(seconds: float = 0) -> None:
    eventlet.sleep(seconds)


def new_lock(holders: int = 1) -> threading.Semaphore:
    """Returns a lock that green threads get in the order in which they asked."""
    return cast(threading.Semaphore, semaphore.Semaphore(holders))


def off_hub(function: Callable[..., T], *arguments: object) -> T:
    """Waits for a call that runs in a real thread. It is for waiting on the disk, not for computing."""
    return cast(T, tpool.execute(function, *arguments))


class Alarm:
    """Wakes the one green thread that waits on it. A ring while nobody waits ends the next wait."""

    def __init__(self) -> None:
        self._rung = event.Event()

    def ring(self) -> None:
        if not self._rung.ready():
            self._rung.send()

    def wait(self, seconds: float | None = None) -> None:
        """Always lets other green threads run."""
        if self._rung.ready() or (seconds is not None and seconds <= 0):
            sleep()
        else:
            self._rung.wait(seconds)
        if self._rung.ready():
            self._rung = event.Event()


_long_jobs = semaphore.Semaphore()


def in_slices(steps: Iterable[object], urgent: bool = False) -> None:
    """Runs a long job to its end, a few steps at a time. No step may wait.

    All such jobs share one slice between two looks at the sockets, however many there are.
    An `urgent` one has a slice of its own.
    """
    remaining = iter(steps)
    while True:
        with nullcontext() if urgent else _long_jobs:
            eventlet.sleep(_REST_SECONDS)
            deadline = perf_counter() + _SLICE_SECONDS
            for _ in remaining:
                if perf_counter() > deadline:
                    break
            else:
                return


class _Socket(greenio.GreenSocket):  # type: ignore[misc]
    def accept(self) -> tuple[socket.socket, object]:
        """Outlasts a passing failure, such as a lack of descriptors, which would end eventlet's server."""
        while True:
            try:
                return cast(tuple[socket.socket, object], super().accept())
            except OSError as error:
                if isinstance(error, TimeoutError) or error.errno in (errno.EBADF, errno.EINVAL):
                    raise
                sleep(_ACCEPT_RETRY_SECONDS)


class _RequestReader(io.BufferedReader):
    def readline(self, size: int | None = -1, /) -> bytes:
        """Leaves out other programs' cookies where they are many, since eventlet refuses a line of 8 KiB.

        Cookies go by host and not by port, so those of every other local program come too.
        """
        line = super().readline(size)
        if len(line) > _LONG_LINE_BYTES and line.lower().startswith(b"cookie:") and line.endswith(b"\n"):
            return b"Cookie: %s\r\n" % b"; ".join(_OWN_COOKIE.findall(line))
        return line


class _MeteredSocket(_Socket):
    """Reads a flooding websocket more slowly, since a socket that always has data never gives way.

    HTTP reads through `recv_into`, and is not metered.
    """

    _allowance: Bucket | None = None
    _unread = b""

    def makefile(self, mode: str, buffering: int = -1) -> object:
        if mode == "rb":
            return _RequestReader(super().makefile(mode, 0))
        return super().makefile(mode, buffering)

    def recv(self, size: int, flags: int = 0) -> bytes:
        """Reads ahead, because a message is asked for in three parts."""
        if self._allowance is None:
            self._allowance = Bucket(WEBSOCKET_BYTES_PER_SECOND, WEBSOCKET_BYTES_PER_SECOND)
            self.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        if not self._unread:
            self._unread = super().recv(_READ_AHEAD_BYTES, flags)
            if delay := self._allowance.take(max(len(self._unread), _MIN_READ_BYTES)):
                sleep(delay)
        data, self._unread = self._unread[:size], self._unread[size:]
        return data


def listen(host: str, port: int, metered: bool = False) -> socket.socket:
    """Returns a listener that fails if the port is taken, where eventlet's own would silently share it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both_families = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=both_families)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Accepted connections inherit it.
    return cast(socket.socket, (_MeteredSocket if metered else _Socket)(listener))


def hang_up(environ: WSGIEnvironment) -> None:
    """Breaks the connection that brought this request, whatever still waits to be written to it."""
    with suppress(OSError):
        environ["eventlet.input"].get_socket().shutdown(socket.SHUT_RDWR)


def connect(host: str, port: int, seconds: float) -> socket.socket:
    """Returns a connection that waits at most `seconds` for anything. Raises OSError."""
    connection = off_hub(socket.create_connection, (host, port), seconds)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    green = cast(socket.socket, greenio.GreenSocket(connection))
    green.settimeout(seconds)
    return green


def take_connection(environ: WSGIEnvironment) -> socket.socket:
    """Returns a request's own connection, for the caller to answer on. It is closed when the app returns."""
    wsgi.WSGI_LOCAL.already_handled = True
    return cast(socket.socket, environ["eventlet.input"].get_socket())


def serve(listener: socket.socket, app: Callable[..., Iterable[bytes]]) -> None:
    limits = capacity()
    _allow_open_files(2 * limits.connections)
    wsgi.server(
        listener,
        app,
        max_size=limits.connections,
        keepalive=limits.keeps_alive,
        socket_timeout=limits.silent_seconds,
        log_output=False,
        debug=False,
    )


def _allow_open_files(count: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < count:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, hard) if hard > 0 else count, hard))
