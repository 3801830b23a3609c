"""Socket.IO: each event is checked against a model, and no client can take the server from the others."""

import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from time import monotonic
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from flask_socketio import SocketIO
from msgspec import json
from pydantic import Field
from pydantic_core import from_json
from socketio import Server, packet
from socketio.exceptions import ConnectionRefusedError as Refused

from games.errors import InputError, Model, quoted, validated
from server import runtime
from server.errors import Forbidden, NotFound
from server.live.frames import FrameStream
from server.rates import Bucket
from server.services import Services
from server.web.polling import in_small_batches
from server.web.visitors import visitor_of

MAX_MESSAGE_BYTES = 8192
MESSAGES_PER_SECOND = 300
MESSAGE_BURST = 600
MAX_BACKLOG_PACKETS = 1000
_BACKED_UP_PACKETS = 64
_SERVER_SHARE = 0.2
"""The most of the server's time that one client's messages may take."""
_MAX_MESSAGE_COST = 100
_MAX_BUSY_SECONDS = 0.002
UNJOINED_SECONDS = 5
"""A socket that is in no namespace for between one and two of these is closed, since it holds no place."""
_REFUSAL_SECONDS = 0.2
"""Time for a refusal to be written, before its socket is closed."""
_PING_SECONDS, _FAILOVER_PING_SECONDS = 25, 2
"""A page that hears nothing for two of these leaves its server, which may be frozen."""

M = TypeVar("M", bound=Model)
S = TypeVar("S")
Reply = Mapping[str, object] | None


class _Json:
    """Encodes frames that hold ready-made JSON, and decodes with a limit on depth."""

    loads = staticmethod(from_json)

    @staticmethod
    def dumps(value: object, **_options: object) -> str:
        return json.encode(value).decode()


class _Packet(packet.Packet):  # type: ignore[misc]
    json = _Json
    uses_binary_events = allow_binary_packets = False

    def decode(self, encoded_packet: str) -> int:
        """Hides an event's name, since one named "connect" would reach the handler of that name."""
        with suppress(ValueError):  # An event that is not JSON is then refused, like any other bad one.
            super().decode(encoded_packet)
        if self.packet_type == packet.EVENT:
            self.data: list[object] = ["event", self.data]
        return 0


def create_socketio(app: Flask, is_one_of_several: bool) -> Server:
    quiet = logging.getLogger("pentacade.sockets")
    quiet.disabled = True  # Or a client could fill the terminal by sending nonsense.
    socketio = SocketIO(
        app,
        async_mode=runtime.ASYNC_MODE,
        async_handlers=False,  # Or one client's events could overtake each other.
        max_http_buffer_size=MAX_MESSAGE_BYTES,
        cors_allowed_origins=[],  # The guards check the origin of every request.
        ping_interval=_FAILOVER_PING_SECONDS if is_one_of_several else _PING_SECONDS,
        serializer=_Packet,
        logger=quiet,
        engineio_logger=quiet,
    )
    serve = in_small_batches(app.wsgi_app, MAX_MESSAGE_BYTES)

    def serve_undeflated(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)  # Deflating a frame costs more than making it.
        return serve(environ, start_response)

    app.wsgi_app = serve_undeflated  # type: ignore[method-assign]
    runtime.spawn(_close_unjoined, socketio.server)
    return socketio.server


def _close_unjoined(server: Server) -> None:
    earlier: set[str] = set()
    while True:
        unjoined = {transport for transport in server.environ if not _has_joined(server, transport)}
        for transport in unjoined & earlier:
            _close_transport(server, transport)
        earlier = unjoined
        runtime.sleep(UNJOINED_SECONDS)


def _has_joined(server: Server, transport: str) -> bool:
    return any(server.manager.sid_from_eio_sid(transport, name) for name in server.manager.get_namespaces())


def _close_transport(server: Server, transport: str, delay: float = 0) -> None:
    runtime.sleep(delay)
    environ, socket = server.environ.get(transport, {}), server.eio.sockets.get(transport)
    if socket:
        socket.close(wait=False)
    if "HTTP_UPGRADE" in environ:
        runtime.hang_up(environ)


class Connection:
    """One page's socket in one namespace."""

    def __init__(self, server: Server, namespace: str, sid: str, environ: WSGIEnvironment) -> None:
        self.visitor, self.environ = visitor_of(environ), environ
        self.query = dict(parse_qsl(environ.get("QUERY_STRING", "")))
        self.frames = FrameStream(self)
        self._server, self._namespace, self._sid = server, namespace, sid
        self._transport = server.eio.sockets[server.manager.eio_sid_from_sid(sid, namespace)]
        self._allowance = Bucket(MESSAGES_PER_SECOND, MESSAGE_BURST)
        self._busy_seconds = 0.0

    @property
    def is_backed_up(self) -> bool:
        return bool(self._transport.queue.qsize() > _BACKED_UP_PACKETS)

    def emit(self, event: str, data: object) -> None:
        self._server.emit(event, data, to=self._sid, namespace=self._namespace)

    def hang_up(self, delay: float = 0) -> None:
        runtime.spawn(_close_transport, self._server, self._transport.sid, delay)

    def charge(self, seconds: float) -> None:
        """Counts a message. Past its rate a client is read more slowly, and nothing is dropped."""
        if self._transport.queue.qsize() > MAX_BACKLOG_PACKETS:
            _close_transport(self._server, self._transport.sid)  # It asks and never reads the answers.
        cost = seconds / _SERVER_SHARE * MESSAGES_PER_SECOND
        delay = self._allowance.take(min(max(cost, 1), _MAX_MESSAGE_COST))
        self._busy_seconds += seconds
        if delay or self._busy_seconds > _MAX_BUSY_SECONDS:  # One read can bring many messages.
            self._busy_seconds = 0
            runtime.sleep(delay)


class _Ack(Model):
    n: Annotated[int, Field(strict=True, ge=0)]


class Namespace(Generic[S]):
    """Handlers run in order for each client, outside any Flask context. Each gets that client's session.

    `admit` takes the connection and its `auth`, and returns the session or raises InputError. Only `join`,
    which `leave` always follows, may emit. A handler's InputError goes back as `refused`, and as the reply.
    """

    def __init__(
        self,
        server: Server,
        name: str,
        services: Services,
        admit: Callable[[Connection, dict[str, Any]], S],
        join: Callable[[S], None] = lambda _session: None,
        leave: Callable[[S], None] = lambda _session: None,
    ) -> None:
        self._server, self._name, self._sockets = server, name, services.sockets
        self._note_presence = services.clients.note_presence
        self._admit, self._join, self._leave = admit, join, leave
        self._handlers: dict[str, tuple[type[Model], Callable[[S, Any], Reply]]] = {}
        self._clients: dict[str, tuple[Connection, S]] = {}
        self._arriving: set[str] = set()
        for event, handler in (
            ("connect", self._connect),
            ("disconnect", self._disconnect),
            ("event", self._event),
        ):
            server.on(event, handler, name)
        services.catalogue.listeners.append(lambda: server.emit("agents", {}, namespace=name))

    def on(self, event: str, model: type[M], handler: Callable[[S, M], Reply]) -> None:
        self._handlers[event] = model, handler

    def _connect(self, sid: str, environ: WSGIEnvironment, auth: object) -> None:
        connection = Connection(self._server, self._name, sid, environ)
        try:
            session = self._admit(connection, auth if isinstance(auth, dict) else {})
            self._sockets.take(connection)
        except InputError as error:
            if "HTTP_UPGRADE" in environ:
                connection.hang_up(_REFUSAL_SECONDS)
            code = {NotFound: "unknown-room", Forbidden: "bad-token"}.get(type(error), "full")
            raise Refused(str(error), {"code": code}) from None
        self._clients[sid] = connection, session
        self._arriving.add(sid)
        runtime.spawn(self._welcome, sid)  # Once the library has told it that it is connected.

    def _welcome(self, sid: str) -> None:
        if sid in self._arriving:
            self._arriving.remove(sid)
            self._join(self._clients[sid][1])

    def _disconnect(self, sid: str, reason: object) -> None:
        connection, session = self._clients.pop(sid)
        self._sockets.give_back(connection, has_dropped=reason != Server.reason.CLIENT_DISCONNECT)
        if sid not in self._arriving:
            runtime.spawn(self._leave, session)  # Not now, since a dead socket can come to light in an emit.
        self._arriving.discard(sid)

    def _event(self, sid: str, message: object) -> Reply:
        self._welcome(sid)  # An eager client's first event can arrive before it has been let in.
        (connection, session), began = self._clients[sid], monotonic()
        try:
            reply = self._handle(connection, session, message) or {}
        except InputError as error:
            reply = {"error": str(error)}
        except Exception:
            runtime.log.exception("An event failed: %s", quoted(message))
            reply = {"error": "the server failed to handle that"}
        if "error" in reply:
            connection.emit("refused", reply)
        connection.charge(monotonic() - began)
        return reply

    def _handle(self, connection: Connection, session: S, message: object) -> Reply:
        match message:
            case ["here"]:
                self._note_presence(connection.visitor)
                return None
            case ["ack", data]:
                self._note_presence(connection.visitor)
                connection.frames.acknowledge(validated(_Ack, data, "ack").n)
                return None
            case [str(event), *arguments] if event in self._handlers and len(arguments) <= 1:
                self._note_presence(connection.visitor, is_active=True)
                model, handler = self._handlers[event]
                data = arguments[0] if arguments and arguments[0] is not None else {}
                return handler(session, validated(model, data, event))
            case [str(event), *_] if event not in (*self._handlers, "ack"):
                raise InputError(f"unknown event {quoted(event)}")
        raise InputError("an event should be JSON: its name, then one object")
