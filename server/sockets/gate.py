"""What every incoming message passes first, so that no client can take the server from the others."""

from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from flask import Flask
from flask_socketio import SocketIO

from server import runtime
from server.rates import Bucket

MAX_MESSAGE_BYTES = 8192
MESSAGES_A_SECOND = 300
MESSAGE_BURST = 600
MAX_BACKLOG = 1000
_SERVER_SHARE = 0.2
"""The most of the server's time that one client's messages may take."""
_DEAREST_MESSAGE = 100
_BREATH_SECONDS = 0.002


def create_socketio(app: Flask) -> SocketIO:
    socketio = SocketIO(
        app,
        async_mode=runtime.ASYNC_MODE,
        async_handlers=False,  # Or one client's events could overtake each other.
        max_http_buffer_size=MAX_MESSAGE_BYTES,
        cors_allowed_origins=[],  # The guards check the origin of every request.
    )
    engine = socketio.server.eio
    handle = engine.handlers["message"]
    allowances: WeakKeyDictionary[Any, _Allowance] = WeakKeyDictionary()

    def admit(sid: str, message: object) -> None:
        transport = engine.sockets.get(sid)
        if transport is None or transport.closed:
            return
        began = monotonic()
        try:
            # Binary attachments would pile up in memory, and nothing here takes any.
            if not isinstance(message, str) or message[:1] in "56" or transport.queue.qsize() > MAX_BACKLOG:
                raise ValueError("not a client that we can talk to")
            handle(sid, message)
        except Exception:
            transport.close(wait=False)
        if transport not in allowances:
            allowances[transport] = _Allowance()
        allowances[transport].charge(monotonic() - began)

    engine.on("message", admit)
    return socketio


class _Allowance:
    """Past its rate a client is read more slowly, so nothing that it sends is dropped or reordered."""

    def __init__(self) -> None:
        self._bucket = Bucket(MESSAGES_A_SECOND, MESSAGE_BURST)
        self._busy = 0.0

    def charge(self, seconds: float) -> None:
        cost = min(max(seconds / _SERVER_SHARE * MESSAGES_A_SECOND, 1), _DEAREST_MESSAGE)
        delay = self._bucket.take(cost)
        self._busy += seconds
        # Reading never waits while there is more to read, so a burst has to give way by itself.
        if delay or self._busy > _BREATH_SECONDS:
            self._busy = 0
            runtime.sleep(delay)
