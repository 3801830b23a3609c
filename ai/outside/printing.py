"""What a user's agent prints: counted where it is written, and kept, in part, by the parent."""

import io
import re
from contextlib import suppress
from threading import Event, Thread
from traceback import FrameSummary, extract_stack
from typing import IO

from ai.outside.faults import describe_stack
from ai.outside.text import printable

FLOOD_BYTES = 2**20
KEPT_CHARACTERS = 2000
END_OF_GAME = b"\0end of game\0"

_TAIL_BYTES = 2**16
_PATIENCE_SECONDS = 2
_DUMP = re.compile(
    r"^Fatal Python error: |(?:Current thread|Thread) 0x\w+.* \(most recent call first\):", re.M
)
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_DUMPED_LETTER = re.compile(r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")


class CountedOutput(io.TextIOWrapper):
    """The agent's `sys.stdout` and `sys.stderr`. It notes the line at which printing became a flood."""

    def __init__(self) -> None:
        super().__init__(io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", write_through=True)
        self.reset()

    def reset(self) -> None:
        self._written = 0
        self.flooded_at = ""

    def write(self, text: str) -> int:
        if self._written <= FLOOD_BYTES < self._written + len(text):
            self.flooded_at = describe_stack(extract_stack())
        self._written += len(text)
        return super().write(text)


class Drain:
    """Empties a child's output as fast as it comes, keeping its size and its end."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._size = 0
        self._tail = b""
        self._settled = Event()
        Thread(target=self._read, args=[pipe], daemon=True).start()

    def collect(self) -> tuple[int, str]:
        """The size and the end of the output so far, once the child has marked the game's end or has gone."""
        self._settled.wait(_PATIENCE_SECONDS)
        self._settled.clear()
        size, tail = self._size, self._tail
        self._size, self._tail = 0, b""
        return size, tail.decode(errors="replace")

    def _read(self, pipe: IO[bytes]) -> None:
        assert isinstance(pipe, io.BufferedReader)
        with suppress(OSError), pipe:
            while chunk := pipe.read1(_TAIL_BYTES):
                self._size += len(chunk)
                self._tail = (self._tail + chunk)[-_TAIL_BYTES:]
                if END_OF_GAME in self._tail:
                    self._size -= len(END_OF_GAME)
                    self._tail = self._tail.replace(END_OF_GAME, b"")
                    self._settled.set()
        self._settled.set()


def split_dump(output: str) -> tuple[str, str]:
    """The agent's own last words, and the traceback that `faulthandler` printed after them, if it did."""
    words, *threads = _DUMP.split(output)
    # The main thread is dumped last.
    dump = _DUMPED_LETTER.sub(lambda code: chr(int(code[0][2:], 16)), threads[-1]) if threads else ""
    frames = _DUMPED_FRAME.findall(dump)
    stack = describe_stack(FrameSummary(file, int(line), name) for file, line, name in reversed(frames))
    return printable(words[-KEPT_CHARACTERS:]), stack
