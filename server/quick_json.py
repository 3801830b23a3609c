"""JSON for what happens at every key and frame. msgspec is several times quicker, but takes less."""

import json
from typing import Any

import msgspec

_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder().decode


def encode(value: object) -> str:
    """NaN and the infinities become null."""
    try:
        return _encode(value).decode()
    except (UnicodeError, TypeError):  # Half of a surrogate pair, or a subclass of float.
        return json.dumps(value)


def decode(text: str | bytearray) -> Any:
    """Raises ValueError or RecursionError."""
    try:
        return _decode(text)
    except (msgspec.DecodeError, UnicodeError):
        return json.loads(text)  # It may hold a NaN, which a model can refuse by the name of its field.
