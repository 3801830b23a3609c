"""Serves static files, and compresses them and every other large text."""

import gzip
import hashlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from flask import Flask, Response, abort, request
from werkzeug.security import safe_join

from server import runtime

# Not the system's table, which on Windows can call a module text/plain.
_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".map": "application/json",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".png": "image/png",
    ".ico": "image/x-icon",
}
_WORTH_PACKING = range(1024, 2**17)
"""Past this, packing a reply would hold the rooms up."""


class _Asset(NamedTuple):
    plain: bytes
    packed: bytes
    tag: str


def install(app: Flask, folder: Path) -> None:
    @app.get("/static/<path:filename>")
    def static(filename: str) -> Response:
        try:
            path = Path(safe_join(str(folder), filename) or "\0")
            asset = _asset(path, path.stat().st_mtime_ns)
        except (OSError, ValueError):
            abort(404)
        response = Response(asset.plain, mimetype=_TYPES.get(path.suffix, "text/plain"))
        response.vary.add("Accept-Encoding")
        if _takes_gzip() and len(asset.packed) < len(asset.plain):
            _pack(response, asset.packed)
        response.set_etag(asset.tag, weak=True)
        response.cache_control.no_cache = True  # Modules import each other by name, so each is checked.
        response.make_conditional(request)
        return response

    @app.after_request
    def compress(response: Response) -> Response:
        if request.endpoint != "static" and not response.is_streamed and not response.content_encoding:
            response.headers.setdefault("Cache-Control", "no-store")
            if (response.content_length or 0) in _WORTH_PACKING and _takes_gzip():
                response.vary.add("Accept-Encoding")
                _pack(response, gzip.compress(response.get_data(), compresslevel=3))
        return response


def _takes_gzip() -> bool:
    return request.accept_encodings["gzip"] > 0


def _pack(response: Response, packed: bytes) -> None:
    response.set_data(packed)
    response.content_encoding = "gzip"


@lru_cache(maxsize=1000)
def _asset(path: Path, _saved: int) -> _Asset:
    def read() -> _Asset:
        data = path.read_bytes()
        return _Asset(data, gzip.compress(data), hashlib.sha256(data).hexdigest()[:16])

    return runtime.off_hub(read)
