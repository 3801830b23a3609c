"""A Python subprocess that answers JSON questions, can be given a deadline, and never outlives its parent."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from typing import IO, Any

from ai.worker.launch import launch

Message = dict[str, Any]

_FIXED_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}
_SECONDS_TO_DIE = 1


class ChildGone(Exception):
    """The process ended without an answer."""


class Child:
    """Runs a module whose main calls `answer_parent`. With `capture`, `output` carries all that it prints."""

    def __init__(self, module: str, capture: bool = False) -> None:
        self._lifeline: int | None = None
        inherited: tuple[int, ...] = ()
        if sys.platform == "linux":
            watched, self._lifeline = os.pipe()
            inherited = (watched,)
        self._process = launch(
            module,
            environment=_FIXED_ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if capture else None,
            pass_fds=inherited,
        )
        for watched in inherited:
            _kill_group_when_cut(watched, self._process.pid)
        assert self._process.stdin and self._process.stdout
        self.output = self._process.stderr
        self._questions = self._process.stdin
        self._answers = _lines_of(self._process.stdout)
        self._stopped = False

    def ask(self, question: Message, seconds: float | None = None) -> Message:
        """Raises ChildGone, or TimeoutError."""
        with suppress(OSError, ValueError):  # If it has gone, the end of its answers says so.
            self._questions.write(json.dumps(question).encode() + b"\n")
            self._questions.flush()
        try:
            answer: Message = json.loads(self._answers.get(timeout=seconds and min(seconds, TIMEOUT_MAX)))
        except Empty:
            raise TimeoutError from None
        except ValueError:
            raise ChildGone from None
        return answer

    def interrupt(self) -> None:
        """Asks it to end, which gives it a moment for last words."""
        self._process.terminate()
        self.wait()

    def wait(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_SECONDS_TO_DIE)
        return None

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._questions.close()
        if self._lifeline is not None:
            os.close(self._lifeline)


def answer_parent(answer: Callable[[Message], Message]) -> None:
    """The child's main loop. It first moves the pipes out of the reach of `print` and `input`."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines = _lines_of(questions, at_end=_die)
    while line := lines.get():
        answers.write(json.dumps(answer(json.loads(line))).encode() + b"\n")
        answers.flush()


def _lines_of(pipe: IO[bytes], at_end: Callable[[], None] = lambda: None) -> SimpleQueue[bytes]:
    """A thread reads, since Windows cannot wait on a pipe with a deadline. The last line is empty."""
    lines: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        with suppress(OSError), pipe:
            for line in pipe:
                lines.put(line)
        at_end()
        lines.put(b"")

    Thread(target=read, daemon=True).start()
    return lines


def _die() -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _kill_group_when_cut(pipe: int, group: int) -> None:
    """Has Linux kill the group when the pipe's other end closes, even if the child is stuck in C code."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
        fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
    os.close(pipe)
