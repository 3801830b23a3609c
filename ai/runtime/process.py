"""Starts the arcade's own subprocesses, and talks to any subprocess in lines, under a deadline."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from ai.folders import IMPORT_FOLDER

_DEFAULTS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
}
"""Unless the user asks for more: there is already a process for each core."""
_FIXED = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}


def python_command(module: str, *arguments: str) -> list[str]:
    # With -P, a `random.py` in the working folder hides nothing.
    return [sys.executable, "-P", "-m", module, *arguments]


def launch(
    command: list[str],
    environment: Mapping[str, str] = os.environ,
    low_priority: bool = False,
    **options: Any,
) -> subprocess.Popen[bytes]:
    """Starts a command that can import the arcade. `options` go to Popen.

    `low_priority` is for Windows. Elsewhere a process lowers its own.
    """
    given = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    search_path = os.pathsep.join([str(IMPORT_FOLDER), *map(os.path.abspath, given)])
    # A group of its own spares it Ctrl-C, and lets whatever it starts be stopped with it.
    if sys.platform == "win32":
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if low_priority else 0
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | priority
    else:
        options["process_group"] = 0
    return subprocess.Popen(
        command, env={**_DEFAULTS, **environment, **_FIXED, "PYTHONPATH": search_path}, **options
    )


def kill_group(pid: int) -> None:
    """Kills a process that leads a group, with all that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            os.killpg(pid, signal.SIGKILL)


class Pipes:
    """A subprocess's input and output. A thread does the waiting, since Windows gives pipes no deadline."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], max_line_bytes: int = -1) -> None:
        self._questions: SimpleQueue[tuple[bytes, bool] | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._relay, args=[stdin, stdout, max_line_bytes], daemon=True).start()

    def ask(self, question: str, seconds: float | None = None) -> bytes:
        """Sends any text, and returns the next line that is not blank. Raises TimeoutError or EOFError."""
        self._questions.put((f"{question}\n".encode() if question else b"", True))
        try:
            answer = self._answers.get(timeout=seconds)
        except Empty:
            raise TimeoutError from None
        if not answer:
            raise EOFError
        return answer

    def tell(self, text: str) -> None:
        """Sends text that gets no answer."""
        self._questions.put((f"{text}\n".encode(), False))

    def close(self) -> None:
        """Ends a question in progress too."""
        self._questions.put(None)
        self._answers.put(b"")

    def _relay(self, stdin: IO[bytes], stdout: IO[bytes], max_line_bytes: int) -> None:
        with suppress(OSError), stdout, stdin:
            for question, is_answered in iter(self._questions.get, None):
                with suppress(OSError):  # If it has gone, the end of its output says so.
                    stdin.write(question)
                    stdin.flush()
                if not is_answered:
                    continue
                while (line := stdout.readline(max_line_bytes)).isspace():
                    continue
                self._answers.put(line)


def talk_to_parent() -> tuple[Iterator[bytes], IO[bytes]]:
    """Returns the lines that the parent sends and the file to answer in, out of reach of `print` and `input`.

    This process dies when the parent does, whatever it is doing by then.
    """
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        with suppress(OSError):
            for line in questions:
                lines.put(line)
        kill_group(os.getpid())
        os._exit(1)

    Thread(target=read, daemon=True).start()
    return iter(lines.get, b""), answers
