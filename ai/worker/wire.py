"""Messages between the server and a worker: a length, then JSON. Never pickle: users' code runs there."""

import json
import struct
from collections.abc import Callable
from socket import socket
from typing import Any

TOKEN_VARIABLE = "PENTACADE_WORKER_TOKEN"
TOKEN_LENGTH = 32
MAX_MESSAGE_BYTES = 64 * 2**20

_LENGTH = struct.Struct("!I")

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
"""JSON without spaces."""


def send(connection: socket, message: object, to_json: Callable[[object], str] = encode) -> None:
    body = to_json(message).encode()
    connection.sendall(_LENGTH.pack(len(body)) + body)


def receive(connection: socket, from_json: Callable[[bytearray], Any] = json.loads) -> Any:
    """Raises ConnectionError once the other end has gone."""
    (length,) = _LENGTH.unpack(read_exactly(connection, _LENGTH.size))
    if length > MAX_MESSAGE_BYTES:
        raise ConnectionError("the message is too long")
    try:
        return from_json(read_exactly(connection, length))
    except ValueError:
        raise ConnectionError("the message is not JSON") from None


def read_exactly(connection: socket, count: int) -> bytearray:
    data = bytearray()
    while len(data) < count:
        part = connection.recv(count - len(data))
        if not part:
            raise ConnectionError("the connection was closed")
        data += part
    return data
