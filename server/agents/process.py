"""A worker process, and the channels on which it answers requests."""

import subprocess
from collections.abc import Callable
from contextlib import suppress
from socket import SHUT_RDWR, socket
from time import monotonic
from typing import Any, Self, cast

from ai.worker import wire
from ai.worker.launch import launch
from games.errors import InputError
from server import quick_json, runtime
from server.agents.switchboard import Switchboard

_START_SECONDS = 60
_READ_BYTES = 2**16
_GRACE_SECONDS = 1
"""How long a request past its deadline has to notice that it is cancelled, before the process is killed."""
_ENVIRONMENT = {"MALLOC_ARENA_MAX": "2"}


class WorkerError(Exception):
    """A request got no answer. The message is fit to show."""


class WorkerLost(WorkerError):
    """The process died, or was killed for hanging. Another may well succeed."""


class Worker:
    """A process, started on demand, in which each channel has a thread and a `module.Session`."""

    def __init__(self, switchboard: Switchboard, module: str, niceness: int) -> None:
        self._switchboard = switchboard
        self._arguments = [str(switchboard.port), module, str(niceness)]
        self._process: subprocess.Popen[bytes] | None = None
        self._orders: socket | None = None
        self._lock = runtime.new_lock()
        self._closed = False
        self.channels = 0
        self.calls = 0
        """Requests that it is working on."""
        self.last_used = monotonic()

    @property
    def alive(self) -> bool:
        return not self._closed and (self._process is None or self._process.poll() is None)

    def open(self, seconds: float = _START_SECONDS) -> "Channel":
        """Raises WorkerLost."""
        self.channels += 1
        try:
            with self._lock:
                if self._orders is None:
                    _, self._orders = self._connect(self._start, _START_SECONDS)
                    seconds = _START_SECONDS  # It has yet to import its module.
            return Channel(self, *self._connect(lambda token: self.order("open", token), seconds))
        except OSError:
            self.channels -= 1
            self.close()
            raise WorkerLost("its process stopped") from None

    def order(self, order: str, token: str) -> None:
        with self._lock, suppress(OSError):  # A dead worker shows itself on the channel.
            if self._orders:
                wire.send(self._orders, [order, token])

    def close(self) -> None:
        self._closed = True
        if self._orders:
            self._orders.close()
        if self._process and self._process.poll() is None:
            self._process.kill()
            runtime.spawn(runtime.off_hub, self._process.wait)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self) -> None:
        """Blocks until a closed worker has gone."""
        if self._process:
            self._process.wait()

    def _connect(self, invite: Callable[[str], object], seconds: float) -> tuple[str, socket]:
        if not self.alive:
            raise ConnectionError("the worker has gone")
        return self._switchboard.connect(invite, lambda: self.alive, seconds)

    def _start(self, token: str) -> None:
        unheard = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        environment = {**_ENVIRONMENT, wire.TOKEN_VARIABLE: token}
        self._process = launch(
            "ai.worker", *self._arguments, environment=environment, low_priority=True, **unheard
        )


class Channel:
    """Requests to one session, one at a time."""

    def __init__(self, worker: Worker, token: str, connection: socket) -> None:
        self._worker = worker
        self._token = token
        self._connection = connection
        self._reader = runtime.Reader(connection, _READ_BYTES)
        self._lock = runtime.new_lock()
        self._calling = False
        self._closed = False

    def call(self, request: str, deadline: float, /, **arguments: Any) -> Any:
        """What the session's method of that name returns. Raises its InputError, or WorkerError."""
        with self._lock:
            if self._closed:
                raise WorkerError("it was stopped")
            self._calling = True
            self._worker.calls += 1
            try:
                reply = self._exchange([request, arguments], deadline)
            finally:
                self._calling = False
                self._worker.calls -= 1
                self._worker.last_used = monotonic()
                if self._closed:
                    self._hang_up()
        if self._closed:
            raise WorkerError("it was stopped")
        if "printed" in reply:
            runtime.log.warning("%s", reply["printed"].rstrip())
        if "refused" in reply:
            raise InputError(reply["refused"])
        if "failed" in reply:
            runtime.log.warning("%s", reply["traceback"].rstrip() or reply["failed"])
            raise WorkerError(reply["failed"])
        return reply["result"]

    def close(self) -> None:
        """Never waits. A request in progress is cancelled, and its deadline still holds."""
        if self._closed:
            return
        self._closed = True
        if self._calling:
            runtime.spawn(self._worker.order, "cancel", self._token)
        else:
            self._hang_up()

    def _exchange(self, message: object, deadline: float) -> dict[str, Any]:
        try:
            try:
                self._connection.settimeout(deadline)
                self._reader.timeout = deadline
                wire.send(self._connection, message, quick_json.encode)
                return self._reply()
            except TimeoutError:
                self._closed = True
                self._worker.order("cancel", self._token)
                self._reader.timeout = _GRACE_SECONDS
                self._reply()
                raise WorkerError(f"it took more than {deadline:g} s") from None
        except OSError as error:
            self._closed = True
            self._worker.close()
            hung = isinstance(error, TimeoutError)
            raise WorkerLost(f"it took more than {deadline:g} s" if hung else "its process stopped") from None

    def _reply(self) -> dict[str, Any]:
        while True:
            reply: dict[str, Any] = wire.receive(cast(socket, self._reader), quick_json.decode)
            if "waiting" not in reply:
                return reply

    def _hang_up(self) -> None:
        self._worker.channels -= 1
        self._reader.stop()
        with suppress(OSError):
            self._connection.shutdown(SHUT_RDWR)
        self._connection.close()
