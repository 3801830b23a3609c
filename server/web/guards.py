"""Keeps pages from other origins out. It wraps the whole app, so the socket is behind it too."""

import json
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from games.errors import InputError, quoted
from server import runtime
from server.clients import Source, counted_address, current_source
from server.config import Config, is_loopback
from server.web.visitors import has_cookie

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_CORS_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Content-Type",
    "Access-Control-Max-Age": "600",
}


def checked_origin(url: str) -> str:
    """A URL from `--allow-origin`, as a browser would write it in an Origin header."""
    try:
        parts = urlsplit(url.strip().lower())
        usual = parts.port == {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        parts = None
    if not parts or not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        raise InputError(f"--allow-origin takes an origin such as https://example.org, not {quoted(url)}")
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if usual else parts.netloc}"


class Guards:
    def __init__(self, app: WSGIApplication, config: Config) -> None:
        self._app = app
        self._origins = config.allowed_origins
        self._behind_proxy = config.behind_proxy
        self._check_host = is_loopback(config.host)
        self._hosts = {urlsplit(origin).hostname for origin in self._origins}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        runtime.sleep()  # Or a client that sends requests back to back would never let go of the server.
        origin, host = environ.get("HTTP_ORIGIN"), environ.get("HTTP_HOST", "").lower()
        headers = dict(_HEADERS)
        invited = origin in self._origins and environ.get("PATH_INFO", "").startswith("/api/")
        if origin and invited:
            headers |= {"Access-Control-Allow-Origin": origin, "Vary": "Origin", **_CORS_HEADERS}

        def start(status: str, given: list[tuple[str, str]], *error: Any) -> Any:
            own = {name for name, _ in given} - {"Vary"}
            return start_response(
                status, given + [each for each in headers.items() if each[0] not in own], *error
            )

        if self._check_host and not self._is_ours(host):
            problem = f"this server does not answer to the name {quoted(host)}; see --allow-origin"
        elif origin and not invited and origin.lower().partition("://")[2] != host:
            problem = f"pages from {quoted(origin)} may not use this server; see --allow-origin"
        else:
            current_source.set(Source(counted_address(self._address(environ)), has_cookie(environ)))
            return self._app(environ, start)
        start("403 Forbidden", [("Content-Type", "application/json")])
        return [json.dumps({"error": problem}).encode()]

    def _address(self, environ: WSGIEnvironment) -> str:
        """Any entry of X-Forwarded-For but the last may have come from the client itself."""
        forwarded: str = environ.get("HTTP_X_FORWARDED_FOR", "") if self._behind_proxy else ""
        return forwarded.rpartition(",")[2].strip() or str(environ.get("REMOTE_ADDR", ""))

    def _is_ours(self, host: str) -> bool:
        """Any other name that leads to loopback is a page's trick to pass for our own origin."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return is_loopback(name) or name in self._hosts
