"""Socket events, each checked against a model before its handler sees it."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask_socketio import SocketIO
from socketio.exceptions import ConnectionRefusedError as Refused

from games.errors import InputError, Model, quoted, validated
from server import runtime
from server.errors import Forbidden, NotFound
from server.rates import Quota
from server.sockets.client import Client

M = TypeVar("M", bound=Model)
Reply = dict[str, Any] | None


class Events:
    """The events of one namespace. Handlers run in order for each client, outside any Flask context.

    An InputError goes back as the event `refused`, and as the reply if the client asked for one.
    """

    def __init__(self, socketio: SocketIO, namespace: str, sockets: Quota) -> None:
        self._server = socketio.server
        self._namespace = namespace
        self._sockets = sockets
        self._handlers: dict[str, tuple[type[Any], Callable[[Client, Any], Reply]]] = {}
        self.clients: dict[str, Client] = {}
        self._server.on("*", self._dispatch, namespace)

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
        joined: set[Client] = set()

        def connect(sid: str, environ: dict[str, Any], auth: object) -> None:
            transport = self._server.eio.sockets.get(
                self._server.manager.eio_sid_from_sid(sid, self._namespace)
            )
            client = Client(self._namespace, transport, environ)
            try:
                check(client, auth if isinstance(auth, dict) else {})
                self._sockets.take(client.visitor)
            except InputError as error:
                raise Refused(str(error), {"code": _code(error)}) from None
            self.clients[sid] = client
            runtime.spawn(welcome, sid, client)

        def welcome(sid: str, client: Client) -> None:
            if sid in self.clients and client not in joined:
                joined.add(client)
                join(client)

        def disconnect(sid: str, _reason: object) -> None:
            if client := self.clients.pop(sid, None):
                self._sockets.give_back(client.visitor)
                if client in joined:
                    joined.remove(client)
                    leave(client)

        self._welcome = welcome
        self._server.on("connect", connect, self._namespace)
        self._server.on("disconnect", disconnect, self._namespace)

    def _dispatch(self, event: object, sid: str, *arguments: object) -> Reply:
        client = self.clients[sid]
        self._welcome(sid, client)  # An eager client's first event can arrive before it has been let in.
        try:
            if not isinstance(event, str) or event not in self._handlers:
                raise InputError(f"unknown event {quoted(event)}")
            if len(arguments) > 1:
                raise InputError(f"{event} takes one object")
            model, handler = self._handlers[event]
            data = arguments[0] if arguments and arguments[0] is not None else {}
            return handler(client, validated(model, data, event)) or {}
        except InputError as error:
            refusal = {"error": str(error)}
        except Exception:
            runtime.log.exception("The event %s failed", event)
            refusal = {"error": "the server failed to handle that"}
        client.emit("refused", refusal)
        return refusal


def _code(error: InputError) -> str:
    return {NotFound: "unknown-room", Forbidden: "bad-token"}.get(type(error), "full")
