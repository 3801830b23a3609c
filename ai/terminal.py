"""What the commands share in a terminal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from rich.console import Console

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_FILE_COLUMNS = 200


def plain_console(stderr: bool = False) -> Console:
    """Returns a console that takes users' text as it is, and is wide when it goes to a file."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _FILE_COLUMNS
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def command_text(*arguments: object) -> str:
    """Returns a `pentacade` command to paste. Every system's shell takes double quotes around a space."""
    return " ".join(f'"{each}"' if " " in str(each) else str(each) for each in ("pentacade", *arguments))


@contextmanager
def stop_requests(*, once: bool = False) -> Iterator[Event]:
    """Yields a flag that Ctrl-C sets, so that it cannot land between finishing some work and keeping it.

    With `once`, a second one is left to act as usual.
    """
    stop = Event()
    usual = {number: signal.getsignal(number) for number in _STOP_SIGNALS}

    def request_stop(number: int, _frame: object) -> None:
        stop.set()
        if once:
            signal.signal(number, usual[number])

    for number in usual:
        signal.signal(number, request_stop)
    try:
        yield stop
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
