"""`/host`: the link in the terminal, after which a browser may stop and delete what anybody has made."""

from typing import Protocol, TypeVar
from wsgiref.types import WSGIEnvironment

from flask import Blueprint, redirect, request
from werkzeug import Response
from werkzeug.http import parse_cookie

from server.config import is_loopback
from server.errors import Forbidden
from server.services import Services, current_services
from server.web.visitors import current_visitor

COOKIE = "pentacade_host"

blueprint = Blueprint("host", __name__)


class Owned(Protocol):
    @property
    def visitor(self) -> str | None: ...


T = TypeVar("T", bound=Owned)


@blueprint.get("/host")
def become_host() -> Response:
    key = request.args.get("key", "")
    if not current_services().host_key.accepts(key):
        raise Forbidden("that is not the host's key; the terminal prints a new link at each start")
    response = redirect("/lab")
    response.set_cookie(COOKIE, key, httponly=True, samesite="Lax")
    return response


def is_host() -> bool:
    return current_services().host_key.accepts(request.cookies.get(COOKIE, ""))


def may_see_output(services: Services, environ: WSGIEnvironment) -> bool:
    """Tells whether a client may read what users' agents print and raise, which can quote their code.

    That is the host, or whoever sits at the server's own machine. A proxy would make everybody look so.
    """
    config = services.config
    may_be_proxied = config.behind_proxy or config.allowed_origins or "HTTP_X_FORWARDED_FOR" in environ
    is_local = not may_be_proxied and is_loopback(environ.get("REMOTE_ADDR", "").removeprefix("::ffff:"))
    return is_local or services.host_key.accepts(parse_cookie(environ).get(COOKIE, ""))


def is_owner_or_host(owner: str | None) -> bool:
    return owner == current_visitor() or is_host()


def owned(thing: T, doing: str) -> T:
    """Returns a run or saved weights to their owner or to the host. Raises Forbidden for anybody else."""
    if not is_owner_or_host(thing.visitor):
        raise Forbidden(f"only the owner or the host can {doing}")
    return thing
