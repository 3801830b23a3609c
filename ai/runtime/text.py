"""Makes text from an outside agent fit to show and to store."""

import re

MAX_MESSAGE_CHARACTERS = 400

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str) -> str:
    return " ".join(shortened(text, MAX_MESSAGE_CHARACTERS).split())


def shortened(text: str, length: int) -> str:
    """Returns printable text of about `length` characters at most, which keeps both of its ends."""
    if len(text) > length:
        text = f"{text[: length // 2]} [...] {text[-length // 2 :]}"
    return printable(text)


def printable(text: str) -> str:
    """Returns text that cannot steer a terminal or fail to encode."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))
