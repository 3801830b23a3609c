"""What every incoming packet passes first, so that no client can take the server from the others."""

from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from engineio.exceptions import SocketIsClosedError
from flask import Flask
from flask_socketio import SocketIO

from server import runtime
from server.rates import Bucket
from server.sockets.client import LINE
from server.sockets.line import Line

MAX_MESSAGE_BYTES = 8192
MESSAGES_A_SECOND = 300
MESSAGE_BURST = 600
MAX_BACKLOG = 1000
_SERVER_SHARE = 0.2
"""The most of the server's time that one client's messages may take."""
_DEAREST_MESSAGE = 100
_BREATH_SECONDS = 0.002
_CONNECT_OR_DISCONNECT = ("0", "1")


def create_socketio(app: Flask) -> SocketIO:
    socketio = SocketIO(
        app,
        async_mode=runtime.ASYNC_MODE,
        async_handlers=False,  # Or one client's events could overtake each other.
        max_http_buffer_size=MAX_MESSAGE_BYTES,
        cors_allowed_origins=[],  # The guards check the origin of every request.
    )
    engine, serve = socketio.server.eio, app.wsgi_app
    connect, handle = engine.handlers["connect"], engine.handlers["message"]

    def on_connect(sid: str, environ: WSGIEnvironment) -> None:
        transport, line = engine.sockets[sid], environ.get(LINE)
        gate = _Gate(transport, line)
        transport.receive = partial(gate.admit, transport.receive)
        if line:
            line.on_event = partial(gate.admit, partial(engine.handlers["message"], sid))
        connect(sid, environ)

    def on_message(sid: str, message: str) -> None:
        """Gets what no `Events` took: connecting, disconnecting and nonsense."""
        try:
            if message[:1] not in _CONNECT_OR_DISCONNECT:
                raise ValueError(message)
            handle(sid, message)
        except Exception:
            if sid in engine.sockets:
                engine.sockets[sid].close(wait=False)

    def serve_on_lines(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("HTTP_UPGRADE", "").lower() != "websocket":
            return serve(environ, start_response)
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)  # Deflating a frame costs more than making it.
        line = environ[LINE] = runtime.wrap_websocket(environ, Line)
        try:
            return serve(environ, start_response)
        finally:
            line.stop()

    engine.on("connect", on_connect)
    engine.on("message", on_message)
    app.wsgi_app = serve_on_lines  # type: ignore[method-assign]
    return socketio


class _Gate:
    """Past its rate a client is read more slowly, so nothing that it sends is dropped or reordered."""

    def __init__(self, transport: Any, line: Line | None) -> None:
        self._line = line
        self._transport = transport
        self._bucket = Bucket(MESSAGES_A_SECOND, MESSAGE_BURST)
        self._busy = 0.0

    def admit(self, receive: Callable[[Any], None], packet: object) -> None:
        transport = self._transport
        if transport.queue.qsize() > MAX_BACKLOG:
            transport.close(wait=False)
            if self._line:
                self._line.close()
        if transport.closed:
            raise SocketIsClosedError
        began = monotonic()
        receive(packet)
        seconds = monotonic() - began
        cost = seconds / _SERVER_SHARE * MESSAGES_A_SECOND
        delay = self._bucket.take(1 if cost < 1 else min(cost, _DEAREST_MESSAGE))
        self._busy += seconds
        if delay or self._busy > _BREATH_SECONDS:  # One read can bring many messages.
            self._busy = 0
            runtime.sleep(delay)
