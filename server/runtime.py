"""Green threads, sockets and the web server. The only module that imports eventlet.

Nothing is monkey-patched, so whatever blocks must go through `off_hub` or a worker process.
"""

import logging
import os
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from time import monotonic
from types import SimpleNamespace
from typing import Any, TypeVar, cast

# Nothing here looks a name up, and the resolver is slow to import.
os.environ.setdefault("EVENTLET_NO_GREENDNS", "yes")
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # It warns that it gets only bug fixes.
    import eventlet
    from eventlet import greenio, hubs, semaphore, tpool, websocket, wsgi

T = TypeVar("T")

ASYNC_MODE = "eventlet"
MAX_CONNECTIONS = 4096
CROWD = 100
"""With more connections than this, the server works in beats."""
BEAT_SECONDS = 1 / 120
_SILENT_SECONDS = 60
_SLICE_SECONDS = 0.002
_REST_SECONDS = 0.001
_SAME_MOMENT = 0.0005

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
        self._hub = hubs.get_hub()
        self._rung = False
        self._sleeper: Any = None
        self._timer: Any = None
        self._due = 0.0

    def ring(self) -> None:
        self.move(0)
        self._rung = True

    def move(self, seconds: float | None) -> None:
        """Gives the wait in progress another end, which is cheaper than waking the thread to tell it."""
        if self._sleeper is None or self._rung:
            return
        if self._timer:
            if seconds and abs(monotonic() + seconds - self._due) < _SAME_MOMENT:
                return
            self._timer.cancel()
        self._set(seconds)

    def wait(self, seconds: float | None = None) -> None:
        """Always lets other green threads run."""
        self._sleeper = eventlet.getcurrent()
        self._set(0 if self._rung else seconds)
        try:
            self._hub.greenlet.switch()
        finally:
            if self._timer:
                self._timer.cancel()
            self._sleeper, self._timer, self._rung = None, None, False

    def _set(self, seconds: float | None) -> None:
        self._timer = None
        if seconds is not None:
            self._due = monotonic() + seconds
            self._timer = self._hub.schedule_call_global(seconds, self._sleeper.switch)


_bulk = semaphore.Semaphore()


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


_errands: list[Callable[[], None]] = []


def before_resting(errand: Callable[[], None]) -> None:
    """Calls it once the green threads that are awake have had their turn. It must neither wait nor raise."""
    _errands.append(errand)


class _Rest:
    """Takes the place of the hub's wait for its sockets and timers.

    A crowd would wake the server a thousand times a second, each time with cold caches. So its messages
    gather until the next beat, which comes twice for each frame that a screen draws.
    """

    def __init__(self, hub: Any) -> None:
        self._hub, self._wait, self._connections = hub, hub.wait, hub.listeners[hub.READ]
        self._next_beat = 0.0

    def __call__(self, seconds: float) -> None:
        crowded = len(self._connections) > CROWD and not _bulk.locked()  # Beats would starve a long job.
        if crowded and not seconds and monotonic() < self._next_beat:
            return  # This beat's work is not done yet.
        while _errands:
            _errands.pop()()
        if crowded:
            time.sleep(max(self._next_beat - monotonic(), 0))
            self._next_beat = monotonic() + BEAT_SECONDS
        self._wait(0 if crowded or self._hub.next_timers else seconds)  # An errand may have set a timer.


def listen(host: str, port: int) -> socket.socket:
    """A listener that fails if the port is taken, where eventlet's own would silently share it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Accepted connections inherit it.
    return cast(socket.socket, greenio.GreenSocket(listener))


class Reader:
    """Reads a green socket at one system call a message, where the socket itself would take five.

    It stays signed up with the hub between reads, but disturbs no green thread other than one in `fill`.
    """

    def __init__(self, connection: socket.socket, most_bytes: int) -> None:
        self.connection = connection
        """Kept, since a green socket closes when it is collected."""
        self.raw: socket.socket = cast(Any, connection).fd
        """The real socket inside, which raises BlockingIOError rather than wait."""
        self.unread = b""
        self.timeout: float | None = None
        self._most_bytes = most_bytes
        self._hub = hubs.get_hub()
        self._listener: Any = None
        self._waiter: Any = None

    def recv(self, count: int) -> bytes:
        if not self.unread:
            self.fill()
        data, self.unread = self.unread[:count], self.unread[count:]
        return data

    def fill(self) -> None:
        """Always lets other green threads run. It leaves nothing `unread` if the other end has gone."""
        hub, waiter = self._hub, eventlet.getcurrent()
        if self._listener is None:
            self._listener = hub.add(hub.READ, self.raw.fileno(), self._wake, self._wake, self._forget)
            self._listener.greenlet = hub.greenlet  # The hub tells only the living of a closed socket.
        timer = self.timeout and hub.schedule_call_global(self.timeout, waiter.throw, TimeoutError)
        self._waiter = waiter
        try:
            while True:
                hub.greenlet.switch()
                try:
                    self.unread = self.raw.recv(self._most_bytes)
                    return
                except BlockingIOError:
                    continue
        finally:
            self._waiter = None
            if timer:
                timer.cancel()

    def stop(self) -> None:
        """Leaves the hub, until the next read."""
        if self._listener:
            self._hub.remove(self._listener)
            self._listener = None

    def _forget(self) -> None:
        """The socket was closed, and its descriptor is now another's."""
        self._listener = None

    def _wake(self, _cause: object) -> None:
        if self._waiter is None:
            self.stop()  # Nobody is reading, and the hub would spin until somebody did.
        else:
            self._waiter.switch()


def unmask(data: bytes, mask: bytes) -> bytes:
    """A websocket frame's payload."""
    size = len(data)
    return (int.from_bytes(data) ^ int.from_bytes((mask * (size // 4 + 1))[:size])).to_bytes(size)


class _WebSocket(websocket.RFC6455WebSocket):  # type: ignore[misc]
    def wait(self) -> Any:
        self.socket.skim()
        return super().wait()

    @staticmethod
    def _apply_mask(data: bytes, mask: Iterable[int], length: int | None = None, offset: int = 0) -> bytes:
        """Eventlet's own is a loop over single bytes."""
        return unmask(data, (bytes(mask) * 2)[offset % 4 :][:4])


def wrap_websocket(environ: dict[str, Any], wrap: Callable[[socket.socket], T]) -> T:
    """Has the websocket that this request opens use a wrapper of its socket.

    Between messages, the wrapper's `skim()` may take whole frames for itself.
    """
    wrapper = wrap(environ["eventlet.input"].get_socket())
    environ["eventlet.input"] = SimpleNamespace(get_socket=lambda: wrapper)
    return wrapper


def serve(listener: socket.socket, app: Callable[..., Iterable[bytes]]) -> None:
    _allow_open_files(2 * MAX_CONNECTIONS)
    websocket.RFC6455WebSocket = _WebSocket
    hub = hubs.get_hub()
    hub.wait = _Rest(hub)
    wsgi.server(
        listener, app, max_size=MAX_CONNECTIONS, socket_timeout=_SILENT_SECONDS, log_output=False, debug=False
    )


def _allow_open_files(count: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < count:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, hard) if hard > 0 else count, hard))
