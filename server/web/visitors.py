"""A visitor is a random cookie. There are no accounts, and no secret to keep."""

import hashlib
import re
import secrets
from wsgiref.types import WSGIEnvironment

from flask import Response, request
from werkzeug.http import parse_cookie

COOKIE = "pentacade_visitor"
_COOKIE_VALUE = re.compile(r"[\w-]{32}", re.ASCII)
COOKIE_SECONDS = 400 * 24 * 3600
LINKED_VISITOR = "pentacade.linked_visitor"
"""In a request's environment, whom the browser acts for after it has entered their code."""
_NEW_COOKIE = "pentacade.new_cookie"


def visitor_of(environ: WSGIEnvironment) -> str:
    """The id of whoever sent a request: a hash, so that the database holds nobody's cookie."""
    if linked := environ.get(LINKED_VISITOR):
        return str(linked)
    value = parse_cookie(environ).get(COOKIE, "")
    if not _COOKIE_VALUE.fullmatch(value):
        value = environ.setdefault(_NEW_COOKIE, secrets.token_urlsafe(24))
    return hashlib.sha256(value.encode()).hexdigest()[:32]


def has_cookie(environ: WSGIEnvironment) -> bool:
    return bool(_COOKIE_VALUE.fullmatch(parse_cookie(environ).get(COOKIE, "")))


def current_visitor() -> str:
    return visitor_of(request.environ)


def remember_visitor(response: Response) -> Response:
    """Gives a newcomer the cookie, with any page and with any reply that made use of it."""
    if response.mimetype == "text/html":
        current_visitor()
    value = request.environ.get(_NEW_COOKIE)
    if value and not request.path.startswith("/api/"):
        response.set_cookie(COOKIE, value, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response
