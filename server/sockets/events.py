"""Socket events, each checked against a model before its handler sees it."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from flask_socketio import SocketIO
from socketio.exceptions import ConnectionRefusedError as Refused

from games.errors import InputError, Model, quoted, validated
from server import runtime
from server.errors import Forbidden, NotFound
from server.nesting import check_nesting
from server.quick_json import decode
from server.rates import Quota
from server.sockets.client import EVENT, Client, Message, prefix_of

_SHALLOW_LENGTH = 100
"""Keys and acknowledgements are shorter than this, and so too shallow to do harm."""

M = TypeVar("M", bound=Model)
Reply = dict[str, Any] | None


class Events:
    """The events of one namespace. Handlers run in order for each client, outside any Flask context.

    An InputError goes back as the event `refused`, and as the reply if the client asked for one.

    Event packets are taken before the library sees them. It would let an event named "connect" reach the
    handler of that name, and it costs more than most handlers do.
    """

    def __init__(self, socketio: SocketIO, namespace: str, sockets: Quota) -> None:
        self._server = socketio.server
        self._namespace = namespace
        self._sockets = sockets
        self._handlers: dict[str, tuple[type[Any], Callable[[Client, Any], Reply]]] = {}
        self._clients: dict[str, Client] = {}
        """By the id of the Engine.IO connection."""
        self._arriving: dict[Client, Callable[[Client], None]] = {}
        self._event_packet = re.compile(EVENT + re.escape(prefix_of(namespace)) + r"([0-9]{0,15})(?=\[)")
        self._pass_on = self._server.eio.handlers["message"]
        self._server.eio.on("message", self._receive)

    def on(self, event: str, model: type[M]) -> Callable[[Callable[[Client, M], Reply]], None]:
        def register(handler: Callable[[Client, M], Reply]) -> None:
            self._handlers[event] = model, handler

        return register

    def admit(
        self,
        check: Callable[[Client, dict[str, Any]], None],
        join: Callable[[Client], None],
        leave: Callable[[Client], None],
    ) -> None:
        """`check` gets the client's `auth`, and may refuse. `join` may emit, and is followed by `leave`."""
        connections: dict[str, str] = {}

        def connect(sid: str, environ: dict[str, Any], auth: object) -> None:
            connection = self._server.manager.eio_sid_from_sid(sid, self._namespace)
            client = Client(self._namespace, self._server.eio.sockets[connection], environ)
            try:
                check(client, auth if isinstance(auth, dict) else {})
                self._sockets.take(client.visitor)
            except InputError as error:
                raise Refused(str(error), {"code": _code(error)}) from None
            connections[sid], self._clients[connection], self._arriving[client] = connection, client, join
            runtime.spawn(self._welcome, client)  # Once the library has told it that it is connected.

        def disconnect(sid: str, _reason: object) -> None:
            if sid in connections:
                client = self._clients.pop(connections.pop(sid))
                self._sockets.give_back(client.visitor)
                if not self._arriving.pop(client, None):
                    leave(client)

        self._server.on("connect", connect, self._namespace)
        self._server.on("disconnect", disconnect, self._namespace)

    def _welcome(self, client: Client) -> None:
        if join := self._arriving.pop(client, None):
            join(client)

    def _receive(self, connection: str, message: object) -> None:
        client = self._clients.get(connection)
        match = client and isinstance(message, str) and self._event_packet.match(message)
        if not (client and match):
            self._pass_on(connection, message)
            return
        try:
            if self._arriving:  # An eager client's first event can arrive before it has been let in.
                self._welcome(client)
            reply = self._handle(client, match.string[match.end() :]) or {}
        except InputError as error:
            reply = {"error": str(error)}
        except Exception:
            runtime.log.exception("An event failed: %s", quoted(message))
            reply = {"error": "the server failed to handle that"}
        if "error" in reply:
            client.emit("refused", reply)
        if match[1]:
            client.send(Message.reply(self._namespace, match[1], reply))

    def _handle(self, client: Client, text: str) -> Reply:
        try:
            event, *arguments = decode(text)
        except (ValueError, RecursionError):
            raise InputError("an event should be JSON: its name, then one object") from None
        if not isinstance(event, str) or event not in self._handlers:
            raise InputError(f"unknown event {quoted(event) if isinstance(event, str) else 'with no name'}")
        if len(arguments) > 1:
            raise InputError(f"{event} takes one object")
        model, handler = self._handlers[event]
        data = arguments[0] if arguments and arguments[0] is not None else {}
        if len(text) > _SHALLOW_LENGTH:
            check_nesting(data, event)
        return handler(client, validated(model, data, event))


def _code(error: InputError) -> str:
    return {NotFound: "unknown-room", Forbidden: "bad-token"}.get(type(error), "full")
