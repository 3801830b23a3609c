"""Reads users' text and JSON as editors really save them."""

import codecs
import json
from pathlib import Path
from typing import Any

from games.errors import InputError


def read_file(path: Path, limit: int) -> bytes:
    """The bytes of a user's file, refused unread past `limit`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode_text(data: bytes, what: str) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, with or without a BOM, with every line end made a newline."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{what} is not UTF-8 or UTF-16 text (at byte {error.start})") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode_json(data: bytes, what: str) -> Any:
    text = decode_text(data, what)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise InputError(
            f"{what} is not valid JSON: {cause} at line {error.lineno}, column {error.colno}"
        ) from None
    except RecursionError:
        raise InputError(f"{what} is nested too deeply") from None
    except ValueError:
        raise InputError(f"{what} holds a number that is too long") from None


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Our formats begin with ASCII, so a zero byte there gives away UTF-16 that has no BOM.
    if data[:1] == b"\0":
        return "utf-16-be"
    return "utf-16-le" if data[1:2] == b"\0" else "utf-8"
