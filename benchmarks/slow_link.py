"""A loopback proxy that delays what passes through it, as a real network does."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from random import Random
from typing import NamedTuple, Self

_HOST = "127.0.0.1"
_STALL_MS = 200
_NO_WEBSOCKETS = b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Network(NamedTuple):
    round_trip_ms: float = 0
    jitter_ms: float = 0
    """Each packet, in each direction, is early or late by up to this much."""
    stalled_share: float = 0
    """The share of packets that are held up for 200 ms more, and hold up those behind them."""
    has_websockets: bool = True


class SlowLink:
    """Serves a local port at `url`. `network` can be changed at any time."""

    def __init__(self, port: int, network: Network) -> None:
        self.network = network
        self.is_up = threading.Event()
        """While it is cleared, nothing passes and nothing is lost."""
        self.is_up.set()
        self._port, self._rng = port, Random(0)
        self._listener = socket.create_server((_HOST, 0))
        self._sockets = [self._listener]
        self.url = f"http://{_HOST}:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.is_up.set()
        for each in self._sockets:
            with each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                page, server = self._listener.accept()[0], socket.create_connection((_HOST, self._port))
                for source, target in (page, server), (server, page):
                    self._sockets.append(source)
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    packets: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
                    threading.Thread(target=self._read, args=(source, packets), daemon=True).start()
                    threading.Thread(target=self._write, args=(target, packets), daemon=True).start()

    def _read(self, source: socket.socket, packets: SimpleQueue[tuple[float, bytes]]) -> None:
        with suppress(OSError):
            while data := source.recv(65536):
                if not self.network.has_websockets and b"upgrade: websocket" in data.lower():
                    source.sendall(_NO_WEBSOCKETS)
                    break
                packets.put((time.monotonic() + self._delay_ms() / 1000, data))
        packets.put((0, b""))

    def _write(self, target: socket.socket, packets: SimpleQueue[tuple[float, bytes]]) -> None:
        with suppress(OSError):
            while (packet := packets.get())[1]:
                time.sleep(max(0, packet[0] - time.monotonic()))
                self.is_up.wait()
                target.sendall(packet[1])
            target.shutdown(socket.SHUT_WR)

    def _delay_ms(self) -> float:
        network, rng = self.network, self._rng
        one_way = network.round_trip_ms / 2 + rng.uniform(-1, 1) * network.jitter_ms
        return one_way + _STALL_MS * (rng.random() < network.stalled_share)
