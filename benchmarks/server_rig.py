"""What the server's benchmarks share: a server process, and many light Socket.IO clients on one thread."""

import heapq
import json
import os
import re
import selectors
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]

_UPGRADE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: cGVudGFjYWRlIGJlbmNoIQ==\r\n\r\n"
)
_TEXT, _MASKED = 0x81, 0x80
_ZERO_MASK = bytes(4)


class Served(NamedTuple):
    port: int
    process: psutil.Process

    def cpu(self) -> float:
        """Returns the seconds that the server's own process has used."""
        return float(sum(self.process.cpu_times()[:2]))

    def worker_cpu(self) -> float:
        return float(sum(sum(worker.cpu_times()[:2]) for worker in self._processes()[1:]))

    def memory(self) -> tuple[float, float]:
        """Returns the resident MB of the server's process, and of it with all its workers."""
        sizes = [each.memory_info().rss / 1e6 for each in self._processes()]
        return sizes[0], sum(sizes)

    def mapped(self) -> float:
        """Returns how many of those MB are files, such as weights, which fill in as they are read."""
        return float(sum(getattr(each.memory_info(), "shared", 0) for each in self._processes()) / 1e6)

    def request(self, path: str, body: object = None) -> Any:
        connection = HTTPConnection("127.0.0.1", self.port)
        data = body if isinstance(body, bytes) else json.dumps(body)
        connection.request(*(("GET", path) if body is None else ("POST", path, data)))
        reply = connection.getresponse()
        text = reply.read()
        connection.close()
        assert reply.status == 200, text
        return json.loads(text) if "json" in reply.headers["Content-Type"] else text

    def _processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def serving(data: str, *options: str, **environment: str) -> Iterator[Served]:
    command = [sys.executable, "app.py", "serve", "--no-browser", "--port", "0", "--data", data, *options]
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout
            port = re.search(r":(\d+)/", process.stdout.readline())
            assert port, "the server did not start"
            yield Served(int(port[1]), psutil.Process(process.pid))
        finally:
            process.terminate()


@contextmanager
def arcade(**environment: str) -> Iterator[Served]:
    with tempfile.TemporaryDirectory() as data, serving(data, **environment) as served:
        yield served


class Loop:
    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()
        self._timers: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self.dropped = 0
        """Sockets that the server closed."""

    def after(self, seconds: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._timers, (perf_counter() + seconds, next(self._order), action))

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        end = perf_counter() + seconds
        while (now := perf_counter()) < end and not until():
            while self._timers and self._timers[0][0] <= now:
                heapq.heappop(self._timers)[2]()
            due = min(self._timers[0][0], end) if self._timers else end
            for key, _ in self.selector.select(max(due - perf_counter(), 0)):
                key.data()

    def wait(self, condition: Callable[[], object], seconds: float = 300) -> None:
        self.run(seconds, condition)
        assert condition(), "timed out"


class WebSocket:
    """Just enough of RFC 6455 for text, because the clients share their cores with the server."""

    def __init__(self, loop: Loop, port: int, path: str) -> None:
        self.loop = loop
        self.closed = False
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.sendall(_UPGRADE.format(path=path).encode())
        self._buffer, self._upgraded = b"", False
        loop.selector.register(self._socket, selectors.EVENT_READ, self._read)

    def on_text(self, text: bytes) -> None:
        pass

    def send(self, text: str) -> None:
        size = len(text)
        length = bytes([_MASKED | size]) if size < 126 else bytes([_MASKED | 126]) + size.to_bytes(2)
        with suppress(OSError):  # Reading finds that it was dropped.
            self._socket.sendall(bytes([_TEXT]) + length + _ZERO_MASK + text.encode())

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.loop.selector.unregister(self._socket)
            self._socket.close()

    def _read(self) -> None:
        if self.closed:
            return
        received = b""
        with suppress(ConnectionError):
            received = self._socket.recv(2**18)
        if not received or not (self._upgraded or received.startswith(b"HTTP/1.1 101")):
            self.loop.dropped += 1
            self.close()
            return
        data = self._buffer + received
        if not self._upgraded:
            self._upgraded, data = True, data.partition(b"\r\n\r\n")[2]
        while len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            if len(data) < end:
                break
            self.on_text(data[start:end])
            data = data[end:]
        self._buffer = data


class RoomClient(WebSocket):
    """Joins a room over Socket.IO, and acknowledges every eighth frame as the page does."""

    def __init__(self, loop: Loop, served: Served, room: str, token: str | None = None) -> None:
        super().__init__(loop, served.port, f"/socket.io/?EIO=4&transport=websocket&room={room}")
        self.room, self.token = room, token
        self.frames = 0
        self.refusals: list[bytes] = []
        self._latest = b""

    @property
    def frame(self) -> dict[str, Any]:
        """The latest, parsed only when it is asked for."""
        return json.loads(self._latest[2:])[1] if self._latest else {}

    def emit(self, event: str, **fields: Any) -> None:
        self.send("42" + json.dumps([event, fields], separators=(",", ":")))

    def on_frame(self, text: bytes) -> None:
        pass

    def on_text(self, text: bytes) -> None:
        if text.startswith(b'42["frame"'):
            self._latest = text
            self.frames += 1
            self.on_frame(text)
            if self.frames % 8 == 0:
                self.emit("ack", n=self.frames)
        elif text.startswith(b"0"):
            self.send("40" + (json.dumps({"token": self.token}) if self.token else ""))
        elif text == b"2":
            self.send("3")
        elif text.startswith((b'42["refused"', b"44")):
            self.refusals.append(text)


def percentiles(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    median, p99 = (ordered[int(len(ordered) * share)] * 1000 for share in (0.5, 0.99))
    return (
        f"median {median:.1f} ms, p99 {p99:.1f} ms, worst {ordered[-1] * 1000:.1f} ms over {len(ordered):,}"
    )
