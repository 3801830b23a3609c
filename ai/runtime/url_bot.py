"""A bot behind a URL. None of its code runs here, so it needs no process."""

import socket
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Timer
from time import monotonic
from urllib.parse import quote, urlsplit, urlunsplit

from ai.runtime.bot import Printed
from ai.runtime.faults import AgentFault, timeout_fault
from ai.runtime.limits import MAX_REPLY_BYTES
from ai.runtime.text import one_line

# A connection that stayed open would shut the other jobs out of a single-threaded service.
_HEADERS = {"Content-Type": "application/json", "Connection": "close"}


class WebBot:
    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._socket: socket.socket | None = None

    def ask(self, question: str, seconds: float, doing: str = "a move") -> bytes:
        url, deadline = self._url, monotonic() + seconds
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        target = quote(urlunsplit(("", "", url.path or "/", url.query, "")), safe="/%?&=+:,@")
        # The socket's own timeout is for each read, and a service could send a byte at a time.
        timer = Timer(seconds, self.cancel)
        timer.daemon = True
        timer.start()
        try:
            with closing(connect(url.netloc, timeout=seconds)) as connection:
                connection.request("POST", target, question.encode(), _HEADERS)
                self._socket = connection.sock
                with connection.getresponse() as response:
                    reply = response.read(MAX_REPLY_BYTES + 1)
        except (OSError, HTTPException, UnicodeError) as error:
            if monotonic() < deadline:
                raise AgentFault(
                    "crash", one_line(f"the service at {url.netloc} did not answer: {error}")
                ) from None
        finally:
            timer.cancel()
        if monotonic() >= deadline:
            raise timeout_fault(doing, seconds)
        if response.status != HTTPStatus.OK:
            text = reply[:300].decode(errors="replace")
            raise AgentFault("crash", one_line(f"the service answered {response.status}: {text}"))
        return reply

    def cancel(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def start(self) -> None:
        """Does nothing: each question has a connection of its own."""

    def stop(self) -> None:
        """Does nothing."""

    def take_printed(self) -> Printed:
        return Printed()
