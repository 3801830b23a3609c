"""Keeps what a user's agent prints, so that the server can show it and a flood harms nobody."""

import io

MAX_CHARACTERS = 20_000
"""For the life of a process, which ends when the file is saved again."""


class KeptOutput(io.TextIOBase):
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._room = MAX_CHARACTERS

    def write(self, text: str) -> int:
        if self._room > 0:
            self._parts.append(text[: self._room])
            self._room -= len(text)
            if self._room <= 0:
                self._parts.append("\n[The rest of what this agent prints is left out.]")
        return len(text)

    def take(self) -> str:
        parts, self._parts = self._parts, []
        return "".join(parts)


printed = KeptOutput()
