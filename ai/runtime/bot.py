"""One game's conversation with an outside agent's process: its answers, its output and its end."""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from traceback import FrameSummary
from typing import NamedTuple, NoReturn, Protocol

from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault, Fault, describe_stack, timeout_fault
from ai.runtime.launcher import Process, home_of, start_process
from ai.runtime.limits import (
    FLOOD_BYTES,
    KEPT_OUTPUT_CHARACTERS,
    MAX_REPLY_BYTES,
    START_SECONDS,
    in_mebibytes,
)
from ai.runtime.loader import read_source
from ai.runtime.process import Pipes
from ai.runtime.text import one_line, printable

_SECONDS_TO_DIE = 1
_TAIL_BYTES = 2**16
_MARK = b"\0caught up\0"
_DUMP = re.compile(
    r"^Fatal Python error: |(?:Current thread|Thread) 0x\w+.* \(most recent call first\):", re.M
)
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d{1,9}) in (.*)')
_DUMPED_LETTER = re.compile(r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")


class Printed(NamedTuple):
    """The end of what an agent printed, and the fault if it was far too much."""

    tail: str = ""
    flood: Fault | None = None


class Bot(Protocol):
    """Something outside that answers text with text."""

    def start(self) -> None:
        """Begins from nothing, even if it had begun before. Raises AgentFault."""

    def ask(self, question: str, seconds: float, doing: str = "a move") -> bytes:
        """Raises AgentFault."""

    def take_printed(self) -> Printed:
        """Returns what it has printed since this was last called."""

    def cancel(self) -> None:
        """Makes a question in progress fail. Any thread may call it."""

    def stop(self) -> None: ...


class ProcessBot:
    """A command, or with none the host of a Python agent."""

    def __init__(self, entrant: Entrant, command: list[str] | None, game: str, load_seconds: float) -> None:
        self._entrant, self._command, self._game, self._load_seconds = entrant, command, game, load_seconds
        self._process: Process | None = None
        self._pipes: Pipes | None = None
        self._output: _Output | None = None
        self._extra_seconds = 0.0
        self._unread, self._unread_bytes = "", 0
        self.flooded_at = ""

    def start(self) -> None:
        self.stop()
        (stdin, questions), (answers, stdout) = os.pipe(), os.pipe()
        self._pipes = Pipes(os.fdopen(questions, "wb"), os.fdopen(answers, "rb"), MAX_REPLY_BYTES + 1)
        self._output = _Output()
        self._extra_seconds = START_SECONDS if self._command else 0
        try:
            pipes = [stdin, stdout, self._output.inlet]
            self._process = start_process(self._entrant, self._command, self._game, pipes, self._load_seconds)
        finally:
            os.close(stdin)
            os.close(stdout)

    def ask(self, question: str, seconds: float, doing: str = "a move") -> bytes:
        if not (self._process and self._pipes):
            raise AgentFault("exit", "the agent's process has ended")
        extra, self._extra_seconds = self._extra_seconds, 0
        try:
            return self._pipes.ask(question, seconds + extra)
        except TimeoutError:
            if not self._command:
                self._process.interrupt()
                self._process.wait(_SECONDS_TO_DIE)
            self.stop()
            fault = timeout_fault(doing, seconds, self._take_stack()).fault
            advice = "; a program must flush its output after each answer" if extra else ""
            raise AgentFault(fault.kind, fault.message + advice, fault.traceback) from None
        except EOFError:
            self._fail_by_death(self._process)

    def tell(self, text: str) -> None:
        """Sends text that gets no answer. If the process has gone, the next question says so."""
        if pipes := self._pipes:
            pipes.tell(text)

    def take_printed(self) -> Printed:
        self._catch_up()
        tail, size = printable(self._unread[-KEPT_OUTPUT_CHARACTERS:]), self._unread_bytes
        self._unread, self._unread_bytes = "", 0
        if size <= FLOOD_BYTES:
            return Printed(tail)
        message = f"the agent printed over {in_mebibytes(FLOOD_BYTES)} in one game; only the end is kept"
        return Printed(tail, AgentFault("flood", message, self.flooded_at).fault)

    def cancel(self) -> None:
        if pipes := self._pipes:
            pipes.close()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        if self._pipes and self._output:
            self._catch_up()
            self._pipes.close()
            os.close(self._output.inlet)
        self._process = self._pipes = self._output = None

    def _fail_by_death(self, process: Process) -> NoReturn:
        ending = process.wait(_SECONDS_TO_DIE)
        self.stop()
        stack = self._take_stack()
        if self._command:  # Its last words are the nearest thing that a program has to a traceback.
            stack = self._unread[-KEPT_OUTPUT_CHARACTERS:]
        if ending is None:
            raise AgentFault("exit", "the agent's process stopped answering", stack) from None
        if ending.kind:
            raise AgentFault(ending.kind, ending.message, stack) from None
        if ending.status < 0:
            raise AgentFault(
                "crash", f"the agent's process died: {signal.strsignal(-ending.status)}", stack
            ) from None
        last_line = stack.strip().rpartition("\n")[2] if self._command else ""
        message = f"the agent's process exited with {ending.status}: {one_line(last_line)}"
        raise AgentFault("exit", message.removesuffix(": "), stack) from None

    def _catch_up(self) -> None:
        if self._output:
            size, text = self._output.take()
            self._unread, self._unread_bytes = (self._unread + text)[-_TAIL_BYTES:], self._unread_bytes + size

    def _take_stack(self) -> str:
        """Returns the traceback that `faulthandler` printed, and takes it out of the agent's output."""
        self._unread, *threads = _DUMP.split(self._unread)
        # The main thread is dumped last.
        dump = _DUMPED_LETTER.sub(lambda code: chr(int(code[0][2:], 16)), threads[-1]) if threads else ""
        frames = reversed(_DUMPED_FRAME.findall(dump))
        return describe_stack(
            FrameSummary(file, int(line), name, line=self._source_line(file, int(line)))
            for file, line, name in frames
        )

    def _source_line(self, file: str, number: int) -> str:
        """Returns a line of the agent's own files only, since it could have printed the dump itself."""
        assert self._entrant.snapshot
        with suppress(ValueError, IndexError):
            relative = Path(os.path.normpath(file)).relative_to(home_of(self._entrant))
            return read_source(Path(self._entrant.snapshot.path).parent / relative).splitlines()[number - 1]
        return ""


class _Output:
    """Empties a pipe as fast as it fills, and keeps the size and the end of what came."""

    def __init__(self) -> None:
        outlet, self.inlet = os.pipe()
        self._size, self._tail = 0, b""
        self._lock, self._caught_up = Lock(), Event()
        Thread(target=self._drain, args=[outlet], daemon=True).start()

    def take(self) -> tuple[int, str]:
        """Returns all that was written since the last call. A mark sent after it shows when it is read."""
        self._caught_up.clear()
        with suppress(BlockingIOError):  # A program may have made the pipe non-blocking.
            os.write(self.inlet, _MARK)
            self._caught_up.wait(_SECONDS_TO_DIE)
        with self._lock:
            taken = self._size, self._tail.decode(errors="replace")
            self._size, self._tail = 0, b""
        return taken

    def _drain(self, outlet: int) -> None:
        while chunk := os.read(outlet, _TAIL_BYTES):
            with self._lock:
                text = self._tail + chunk
                self._size += len(chunk) - len(_MARK) * text.count(_MARK)
                self._tail = text.replace(_MARK, b"")[-_TAIL_BYTES:]
            if _MARK in text:
                self._caught_up.set()
        os.close(outlet)
