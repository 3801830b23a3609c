"""A worker of the server: `python -m ai.runtime.worker MODULE NICENESS`.

For each line of its standard input, a port and a token, it connects to the server. Each connection gets
a `MODULE.Session` of its own, and calls its methods with lines of `[name, arguments]`.
"""

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import Any

import msgspec

from ai.runtime.faults import describe_error
from ai.runtime.process import talk_to_parent
from games.errors import InputError

_SWITCH_SECONDS = 0.001
"""Threads take short turns, so that a quick agent is not kept waiting beside a slow one."""

_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode  # For NumPy's numbers.


class Reply(msgspec.Struct, omit_defaults=True):
    result: msgspec.Raw = msgspec.Raw(b"null")
    refusal: str | None = None
    """The message of an InputError."""
    failure: str | None = None
    traceback: str = ""


def main(module: str, niceness: int) -> None:
    lines, _ = talk_to_parent()
    _give_way(niceness)
    sys.setswitchinterval(_SWITCH_SECONDS)
    create_session = import_module(module).Session
    for line in lines:
        port, token = line.split()
        Thread(target=_listen, args=[int(port), token, create_session], daemon=True).start()


def _give_way(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        with suppress(OSError):  # A batch process that wakes up never preempts the server.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _listen(port: int, token: bytes, create_session: Callable[[], object]) -> None:
    """Reads on while another thread answers, so that hanging up can cancel a request."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(token + b"\n")
        session, requests = create_session(), SimpleQueue[bytes]()
        answering = Thread(target=_answer_all, args=[connection, session, requests], daemon=True)
        answering.start()
        with suppress(OSError), connection.makefile("rb") as lines:
            for line in lines:
                requests.put(line)
        requests.put(b"")
        getattr(session, "cancel", lambda: None)()
        answering.join()
        getattr(session, "close", lambda: None)()


def _answer_all(connection: socket.socket, session: object, requests: SimpleQueue[bytes]) -> None:
    with suppress(OSError):
        for request in iter(requests.get, b""):
            connection.sendall(_encode(_answer(session, *msgspec.json.decode(request))) + b"\n")


def _answer(session: object, name: str, arguments: dict[str, Any]) -> Reply:
    try:
        return Reply(msgspec.Raw(_encode(getattr(session, name)(**arguments))))
    except BaseException as error:
        line, traceback = describe_error(error)
        return (
            Reply(refusal=line) if isinstance(error, InputError) else Reply(failure=line, traceback=traceback)
        )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
