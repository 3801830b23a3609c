"""Carries a visitor's identity to another browser by a code.

A browser that enters the code gets a second cookie, a link, and acts as the code's owner for as long as the
link is stored. Its own cookie stays, so its own games are there again when the link ends.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from typing import Annotated
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import segno
from flask import Blueprint, Flask, Response, jsonify, render_template, request
from pydantic import Field
from sqlalchemy import Connection
from werkzeug.http import parse_cookie

from games.errors import InputError, Model
from server.errors import NotFound, Unavailable
from server.rates import RateLimit
from server.services import Services
from server.storage import identities
from server.storage.database import Database
from server.web.bodies import read_body
from server.web.visitors import COOKIE_SECONDS, LINKED_VISITOR, current_visitor

LINK_COOKIE = "pentacade_link"
CODE_LENGTH = 16
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's base 32, so a code has 80 bits and no two characters that look alike."""
_LOOKALIKES = str.maketrans("OIL", "011")
_TRUSTED_SECONDS = 5
"""How long another server may go on honouring a link that has been revoked."""
_LINKS_REMEMBERED = 10_000


class Code(Model):
    code: Annotated[str, Field(max_length=200)]


class NewCode(Model):
    page: Annotated[str, Field(max_length=200, pattern="^https?://")]
    """This page's address, as the other device would reach it."""


class Links:
    """Wraps the app and its socket, and names the visitor for whom a linked browser acts."""

    def __init__(self, app: WSGIApplication, database: Database) -> None:
        self._app, self._database = app, database
        self._owners: dict[str, tuple[str | None, float]] = {}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        link = parse_cookie(environ).get(LINK_COOKIE)
        if link and not environ.get("PATH_INFO", "").startswith("/static/"):
            environ[LINKED_VISITOR] = self._owner(_digest(link))
        return self._app(environ, start_response)

    def forget(self) -> None:
        self._owners.clear()

    def _owner(self, digest: str) -> str | None:
        owner, trusted_until = self._owners.get(digest, (None, 0))
        if monotonic() >= trusted_until:
            with suppress(Unavailable):  # Games go on without the database, under the last known identity.
                owner = self._database.browse(lambda connection: identities.owner_of_link(connection, digest))
            if len(self._owners) >= _LINKS_REMEMBERED:
                self.forget()
            self._owners[digest] = owner, monotonic() + _TRUSTED_SECONDS
        return owner


def install(app: Flask, services: Services) -> None:
    routes, database = Blueprint("identity", __name__), services.database
    links = app.wsgi_app = Links(app.wsgi_app, database)  # type: ignore[method-assign]
    changes = RateLimit("codes made or tried", rate=0.2, burst=10)

    @routes.get("/identity")
    def page() -> str:
        return render_template("identity.html")

    @routes.get("/app/identity")
    def describe() -> dict[str, object]:
        visitor, is_linked = current_visitor(), bool(request.environ.get(LINKED_VISITOR))

        def read(connection: Connection) -> dict[str, object]:
            others = identities.count_links(connection, visitor) - is_linked
            return {"made": identities.code_made(connection, visitor), "others": others, "linked": is_linked}

        return database.browse(read)

    @routes.post("/app/identity/code")
    def make_code() -> dict[str, str]:
        visitor, address = current_visitor(), read_body(NewCode).page
        changes.check(visitor)
        code = "".join(secrets.choice(_ALPHABET) for _ in range(CODE_LENGTH))
        database.run(lambda connection: identities.set_code(connection, visitor, _digest(code)))
        shown = "-".join(re.findall("....", code))
        # After the "#", the code reaches no log.
        picture = segno.make(f"{address}#{shown}", micro=False).svg_data_uri(scale=4, border=2, light="#fff")
        return {"code": shown, "qr": picture}

    @routes.delete("/app/identity/code")
    def revoke() -> dict[str, str]:
        visitor, own_link = current_visitor(), _own_link()
        database.run(lambda connection: identities.revoke(connection, visitor, own_link))
        links.forget()
        return {}

    @routes.post("/app/identity/link")
    def link() -> Response:
        visitor, earlier, token = current_visitor(), _own_link(), secrets.token_urlsafe(24)
        changes.check(visitor)
        code = _digest(_read_code(read_body(Code).code))
        owner = database.run(lambda connection: identities.owner_of_code(connection, code))
        if owner is None:
            raise NotFound(
                "that code is not known here; it may be mistyped, or have been replaced or revoked"
            )
        response = jsonify()
        if owner != visitor:
            database.run(lambda connection: identities.add_link(connection, _digest(token), owner))
            database.run(lambda connection: identities.remove_link(connection, earlier))
            response.set_cookie(LINK_COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    @routes.delete("/app/identity/link")
    def unlink() -> Response:
        own_link, response = _own_link(), jsonify()
        database.run(lambda connection: identities.remove_link(connection, own_link))
        links.forget()
        response.delete_cookie(LINK_COOKIE)
        return response

    app.register_blueprint(routes)


def _read_code(text: str) -> str:
    """Takes a code in any case and spacing, or the link that holds one. Raises InputError."""
    code = re.sub(r"[\W_]", "", text.rpartition("#")[2]).upper().translate(_LOOKALIKES)
    if len(code) != CODE_LENGTH:
        raise InputError(f"a code has {CODE_LENGTH} letters and digits, and this has {len(code)}")
    return code


def _own_link() -> str:
    return _digest(request.cookies.get(LINK_COOKIE, ""))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
