"""The names under which the lab saves weights."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ai.folders import saved_weights_folder
from ai.spec import SAVED_NAME, saved_weights
from games.errors import InputError, quoted

MAX_SAVED = 200
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
"""Windows gives these names to devices, whatever follows the dot."""


class SavedWeights:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._being_written: set[tuple[str, str, str]] = set()

    @contextmanager
    def reserve(self, game: str, agent: str, name: str) -> Iterator[Path]:
        """A path that nobody else has, or can get meanwhile. Saved weights are never written over."""
        name = unicodedata.normalize("NFC", name.strip())
        if not SAVED_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
            raise InputError(
                f"{quoted(name)} cannot be a name: use up to 40 letters, digits, spaces, - and _"
            )
        # Some file systems ignore case.
        taken = {saved.casefold() for saved in saved_weights(self._data, game, agent)}
        key = game, agent, name.casefold()
        if name.casefold() in taken or key in self._being_written:
            raise InputError(f"the name {quoted(name)} is taken; choose another")
        if len(taken) >= MAX_SAVED:
            raise InputError(f"{agent} already has {MAX_SAVED} saved weights, which is the limit")
        self._being_written.add(key)
        try:
            yield saved_weights_folder(self._data, game, agent) / f"{name}.npz"
        finally:
            self._being_written.remove(key)
