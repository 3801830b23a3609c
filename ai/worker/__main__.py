"""`python -m ai.worker PORT MODULE NICENESS`: opens channels on the server's orders, and dies with it."""

import ctypes
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module

from ai.worker import wire
from ai.worker.channel import Channel, dial

_PR_SET_PDEATHSIG = 1
_SWITCH_SECONDS = 0.001
"""Threads take short turns, so that a quick agent is not kept waiting beside a slow one."""


def main(port: int, module: str, niceness: int) -> None:
    _give_way(niceness)
    sys.setswitchinterval(_SWITCH_SECONDS)
    orders = dial(port, os.environ.pop(wire.TOKEN_VARIABLE))
    create_session = import_module(module).Session
    while True:
        order, token = wire.receive(orders)
        if order == "open":
            Channel(port, token, create_session).start()
        elif order == "cancel":
            for thread in threading.enumerate():
                if thread.name == token and isinstance(thread, Channel):
                    thread.cancel()


def _give_way(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        with suppress(OSError):  # A batch process that wakes up never preempts the server.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        # The closed connection ends this process too, but not while C code holds the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


if __name__ == "__main__":
    with suppress(OSError):
        main(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
    os._exit(0)  # Without waiting for any thread that a user's agent started.
