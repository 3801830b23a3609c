"""A worker of the server: `python -m ai.runtime.worker MODULE NICENESS`.

It reads a token from its standard input, and prints the loopback port on which it listens. Each connection
sends that token, gets a `MODULE.Session` of its own, and calls its methods with lines of `[name, arguments]`.
"""

import os
import secrets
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
_GREETING_SECONDS = 30

_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode  # For NumPy's numbers.


class Reply(msgspec.Struct, omit_defaults=True):
    result: msgspec.Raw = msgspec.Raw(b"null")
    refusal: str | None = None
    """The message of an InputError."""
    failure: str | None = None
    traceback: str = ""


def main(module: str, niceness: int) -> None:
    lines, output = talk_to_parent()
    token = next(lines)
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    output.write(b"%d\n" % listener.getsockname()[1])
    output.close()
    _give_way(niceness)
    sys.setswitchinterval(_SWITCH_SECONDS)
    create_session = import_module(module).Session
    while True:
        Thread(target=_listen, args=[listener.accept()[0], token, create_session], daemon=True).start()


def _give_way(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        with suppress(OSError):  # A batch process that wakes up never preempts the server.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _listen(connection: socket.socket, token: bytes, create_session: Callable[[], object]) -> None:
    """Reads on while another thread answers, so that hanging up can cancel a request."""
    with suppress(OSError), connection, connection.makefile("rb") as lines:
        connection.settimeout(_GREETING_SECONDS)
        if not secrets.compare_digest(lines.readline(len(token)), token):
            return
        connection.settimeout(None)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        session, requests = create_session(), SimpleQueue[bytes]()
        answering = Thread(target=_answer_all, args=[connection, session, requests], daemon=True)
        answering.start()
        with suppress(OSError):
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
        return Reply(refusal=line) if isinstance(error, InputError) else Reply(failure=line, traceback=traceback)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
