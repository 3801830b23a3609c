"""`/host`: the link in the terminal, after which a browser may stop and delete what anybody has made."""

from flask import Blueprint, redirect, request
from werkzeug import Response

from server.errors import Forbidden
from server.services import current_services
from server.web.visitors import current_visitor

COOKIE = "pentacade_host"

blueprint = Blueprint("host", __name__)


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


def is_owner_or_host(owner: str | None) -> bool:
    return owner == current_visitor() or is_host()
