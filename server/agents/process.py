"""A worker process, and the channels on which it answers requests."""

import errno
import secrets
from contextlib import suppress
from socket import SHUT_WR, socket
from subprocess import DEVNULL, PIPE
from time import monotonic
from typing import Any, Self, TypeVar

import msgspec

from ai.runtime.process import launch, python_command
from ai.runtime.worker import Reply
from games.errors import InputError
from server import runtime

T = TypeVar("T")

_START_SECONDS = 60
_POLL_SECONDS = 0.1
_READ_BYTES = 2**16
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_GRACE_SECONDS = 1
"""How long a request past its deadline has to notice that it is cancelled, before the process is killed."""


class WorkerError(Exception):
    """A request got no answer. The message is fit to show."""


class WorkerLost(WorkerError):
    """The process died, or was killed for hanging. Another may well succeed."""


class Worker:
    """A process in which each channel has a thread and a `module.Session`."""

    def __init__(self, module: str, niceness: int) -> None:
        command = python_command("ai.runtime.worker", module, str(niceness))
        self._process = launch(
            command, low_priority=True, bufsize=0, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL
        )
        self._has_connected = self._closed = False
        self.channels = 0
        self.calls = 0
        """Requests that it is working on."""
        self.last_used = monotonic()
        self.loading = runtime.new_lock()
        """Held while it loads an agent's kernels, which it can do for only one at a time."""
        self.prepared: set[tuple[str, str]] = set()
        """The game and the name of each agent that it has prepared, and so can prepare again at once."""

    @property
    def alive(self) -> bool:
        return not self._closed and self._process.poll() is None

    def open(self, seconds: float = _START_SECONDS) -> "Channel":
        """Raises WorkerError."""
        self.channels += 1
        try:
            return Channel(
                self, self._connect(seconds if self._has_connected else max(seconds, _START_SECONDS))
            )
        except OSError as error:
            self.channels -= 1
            if error.errno in _SHORTAGES:  # The worker is sound, and other games are in it.
                raise WorkerError(f"the server could not reach its process: {error.strerror}") from None
            self.close()
            raise WorkerLost("its process stopped") from None

    def close(self) -> None:
        """Kills the process, without waiting."""
        if not self._closed:
            self._closed = True
            self._process.kill()
            runtime.spawn(runtime.off_hub, self.wait)

    def wait(self) -> None:
        """Blocks until a closed worker has gone."""
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _connect(self, seconds: float) -> socket:
        """Has the worker call back on a loopback socket, since a pipe cannot be green on Windows."""
        token, deadline = b"%s\n" % secrets.token_hex(16).encode(), monotonic() + seconds
        if not (self.alive and self._process.stdin):
            raise ConnectionError
        with runtime.listen("127.0.0.1", 0) as listener:
            listener.settimeout(_POLL_SECONDS)
            self._process.stdin.write(b"%d %s" % (listener.getsockname()[1], token))
            while self.alive and monotonic() < deadline:
                with suppress(TimeoutError):
                    connection = listener.accept()[0]
                    connection.settimeout(seconds)
                    with suppress(OSError):  # Another program may have found the port.
                        if secrets.compare_digest(connection.recv(len(token)), token):
                            self._has_connected = True
                            return connection
                    connection.close()
        raise ConnectionError


class Channel:
    """Requests to one session, one at a time."""

    def __init__(self, worker: Worker, connection: socket) -> None:
        self._worker, self._connection = worker, connection
        self._lock = runtime.new_lock()
        self._calling = self._closed = False

    def call(self, request: str, deadline: float, /, **arguments: object) -> Any:
        """Returns what the session's method of that name does. Raises its InputError, or WorkerError."""
        return self.call_for(object, request, deadline, **arguments)

    def call_for(self, kind: type[T], request: str, deadline: float, /, **arguments: object) -> T:
        """Does as `call`, and reads the result as this type."""
        try:
            line = msgspec.json.encode([request, arguments]) + b"\n"
        except UnicodeError:
            raise InputError("it was given text that is not valid Unicode") from None
        with self._lock:
            if self._closed:
                raise WorkerError("it was stopped")
            self._calling = True
            self._worker.calls += 1
            try:
                reply = self._exchange(line, deadline)
            finally:
                self._calling = False
                self._worker.calls -= 1
                self._worker.last_used = monotonic()
                if self._closed:
                    self._hang_up()
        if self._closed:
            raise WorkerError("it was stopped")
        if reply.refusal is not None:
            raise InputError(reply.refusal)
        if reply.failure is not None:
            runtime.log.warning("%s", reply.traceback.rstrip() or reply.failure)
            raise WorkerError(reply.failure)
        return msgspec.json.decode(reply.result, type=kind)

    def close(self) -> None:
        """Hangs up without waiting. A request in progress is cancelled, and its deadline still holds."""
        if not self._closed:
            self._cancel()
            if not self._calling:
                self._hang_up()

    def _cancel(self) -> None:
        self._closed = True
        with suppress(OSError):
            self._connection.shutdown(SHUT_WR)

    def _exchange(self, line: bytes, deadline: float) -> Reply:
        overtime = f"it took more than {deadline:g} s"
        try:
            try:
                self._connection.settimeout(deadline)
                self._connection.sendall(line)
                return msgspec.json.decode(self._read_line(), type=Reply)
            except TimeoutError:
                self._cancel()
                self._connection.settimeout(_GRACE_SECONDS)
                self._read_line()
                raise WorkerError(overtime) from None
        except OSError as error:
            self._closed = True
            self._worker.close()
            raise WorkerLost(overtime if isinstance(error, TimeoutError) else "its process stopped") from None

    def _read_line(self) -> bytearray:
        runtime.sleep()  # A worker that always has its answer ready would otherwise keep the hub from others.
        line = bytearray()
        while not line.endswith(b"\n"):
            if not (part := self._connection.recv(_READ_BYTES)):
                raise ConnectionError
            line += part
        return line

    def _hang_up(self) -> None:
        self._worker.channels -= 1
        self._connection.close()
