"""Reads users' files and names."""

import json
import unicodedata
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from games.errors import InputError

MAX_NICKNAME_LENGTH = 24
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and symbols that draw nothing."""
_DIRECTION_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
"""These would scramble the rest of a table's row."""


def read_file(path: Path, limit: int) -> bytes:
    """Returns the bytes of a user's file, or refuses it unread past `limit`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode_text(data: bytes, what: str) -> str:
    """Decodes UTF-8, UTF-16 or UTF-32, with or without a BOM."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{what} is not UTF-8 or UTF-16 text (at byte {error.start})") from None


def decode_json(data: bytes, what: str) -> Any:
    try:
        return json.loads(data)
    except RecursionError:
        raise InputError(f"{what} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{what} is not valid JSON: {error}") from None


def _tidy_nickname(name: str) -> str | None:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if len(name) > MAX_NICKNAME_LENGTH:
        raise ValueError(f"should have at most {MAX_NICKNAME_LENGTH} characters")
    for mark in name:
        if unicodedata.category(mark) == "Cc" or unicodedata.bidirectional(mark) in _DIRECTION_OVERRIDES:
            raise ValueError("should hold no control characters")
    if name and not any(unicodedata.category(mark)[0] in "LNPS" and mark not in _BLANKS for mark in name):
        raise ValueError("should hold something that can be seen")
    return name or None


Nickname = Annotated[str, Field(max_length=200), AfterValidator(_tidy_nickname)] | None
