"""Passes a request on to the server that holds the lease which it needs.

nginx sends a room's sockets to one server, so few come this way: those of a room that stayed where it was
when the list of servers changed. An invitation or a deletion does, since its address names no room.
A socket that is for no room goes to the server that has its visitor's runs in the lab.
"""

import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request
from prometheus_client import Counter
from werkzeug import Request, Response
from werkzeug.exceptions import RequestEntityTooLarge

from games.errors import InputError
from server import runtime
from server.errors import HeldElsewhere, Holder, Unavailable
from server.services import Services
from server.storage.leases import Leases
from server.storage.writer import ROOM_LEASE
from server.web.sockets import MAX_MESSAGE_BYTES
from server.web.visitors import visitor_of

_VIA = "HTTP_X_PENTACADE_VIA"
_ANSWER_SECONDS = 3
"""Longer than between two pings, and shorter than nginx waits before it gives this server up too."""
_SILENT_SECONDS = 30
_READ_BYTES = 2**16


def servers_asked(environ: WSGIEnvironment) -> list[str]:
    """Returns the servers that have passed this request on."""
    return str(environ.get(_VIA, "")).split()


def answer_of_holder(leases: Leases, name: str) -> Response | None:
    """Has a lease's holder answer this request, which any server could, though from older data."""
    with suppress(Unavailable):
        if holder := leases.other_holder(name):
            return _pass_on(request, holder, leases)
    return None


def install(app: Flask, services: Services) -> None:
    if not services.leases.is_shared:
        return
    leases, serve = services.leases, app.wsgi_app
    relayed = Counter(
        "pentacade_relayed", "Requests and sockets passed on to another server.", registry=services.metrics
    )

    def pass_on(asked: Request, holder: Holder) -> Response:
        relayed.inc()
        return _pass_on(asked, holder, leases)

    @app.errorhandler(HeldElsewhere)
    def route(error: HeldElsewhere) -> Response | tuple[dict[str, str], int]:
        try:
            return pass_on(request, error.holder)
        except Unavailable:
            return {"error": str(error)}, 503

    def route_sockets(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asked, holder = Request(environ, populate_request=False), None
        if asked.path.startswith("/socket.io/"):
            room = asked.args.get("room")
            with suppress(InputError):  # Without the database, only a room that is here can be served.
                holder = leases.other_holder(ROOM_LEASE + room if room else f"visitor:{visitor_of(environ)}")
        if holder is None:
            return serve(environ, start_response)
        asked.max_content_length = MAX_MESSAGE_BYTES
        try:
            return pass_on(asked, holder)(environ, start_response)
        except (Unavailable, RequestEntityTooLarge) as error:
            return Response(str(error), getattr(error, "code", 503))(environ, start_response)

    app.wsgi_app = route_sockets  # type: ignore[method-assign]


def _pass_on(asked: Request, holder: Holder, leases: Leases) -> Response:
    """Returns a response that is never sent, once the holder's has been. Raises Unavailable."""
    via = [*servers_asked(asked.environ), leases.server]
    if holder.id in via or not _relay(asked, holder, via):
        raise Unavailable(str(HeldElsewhere(holder)))
    return Response()


def _relay(asked: Request, holder: Holder, via: list[str]) -> bool:
    """Sends the request, then copies bytes both ways until one end closes. False if no answer came."""
    message = _encode(asked, via)
    with suppress(OSError), runtime.connect(holder.host, holder.port, _ANSWER_SECONDS) as upstream:
        upstream.sendall(message)
        if answer := upstream.recv(_READ_BYTES):
            client, copied = runtime.take_connection(asked.environ), runtime.Alarm()
            upstream.settimeout(_SILENT_SECONDS)
            runtime.spawn(_copy, upstream, client, answer, copied.ring)
            _copy(client, upstream)
            copied.wait()
            return True
    return False


def _copy(
    source: socket.socket, target: socket.socket, first: bytes = b"", then: Callable[[], None] = lambda: None
) -> None:
    with suppress(OSError):
        target.sendall(first)
        while data := source.recv(_READ_BYTES):
            target.sendall(data)
    for end in (source, target):  # Which also ends the copy in the other direction.
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
    then()


def _encode(asked: Request, via: list[str]) -> bytes:
    body = asked.get_data()
    headers = {name: value for name, value in asked.headers if name not in ("Transfer-Encoding", "Expect")}
    headers |= {
        "Connection": "Upgrade" if "Upgrade" in headers else "close",
        "Content-Length": str(len(body)),
        "X-Pentacade-Via": " ".join(via),
    }
    target = f"{quote(asked.path)}?{asked.query_string.decode('latin-1')}"
    lines = [f"{asked.method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body
