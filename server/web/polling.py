"""Lets a page that polls send a burst of keys, which python-engineio would drop without a word."""

from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response
from werkzeug.wsgi import get_content_length

MAX_BATCH_PACKETS = 16
"""What python-engineio takes in one request. None of its settings raises this."""
_SEPARATOR = b"\x1e"
"""Between two packets, in version 4 of the Engine.IO protocol."""


def in_small_batches(serve: WSGIApplication, max_bytes: int) -> WSGIApplication:
    """Returns an app that hands a polled request to `serve` as several, in order."""

    def split(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_polled = environ["REQUEST_METHOD"] == "POST" and environ["PATH_INFO"].startswith("/socket.io/")
        length = get_content_length(environ) if is_polled else None
        if not length or length > max_bytes:
            return serve(environ, start_response)
        packets = environ["wsgi.input"].read(length).split(_SEPARATOR)
        for first in range(0, len(packets), MAX_BATCH_PACKETS):
            batch = _SEPARATOR.join(packets[first : first + MAX_BATCH_PACKETS])
            request = environ | {"wsgi.input": BytesIO(batch), "CONTENT_LENGTH": str(len(batch))}
            if (response := Response.from_app(serve, request, buffered=True)).status_code != 200:
                break
        return response(environ, start_response)

    return split
