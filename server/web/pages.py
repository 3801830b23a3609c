"""The pages that need no room."""

import io

import segno
from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from games.registry import find_game
from server.errors import NotFound
from server.services import current_services
from server.web.bodies import game_named
from server.web.visitors import current_visitor

blueprint = Blueprint("pages", __name__)


@blueprint.get("/play/<game>")
def play(game: str) -> str:
    return render_template("play.html", game=game_named(game), mode="play", subject=None)


@blueprint.get("/replay/<replay>")
def replay(replay: str) -> ResponseReturnValue:
    saved = current_services().library.replay(replay, current_visitor())
    game = find_game(saved.match.rules.name)
    if saved.record.origin == "analysis":
        return redirect(url_for("analysis.page", name=game.name, lines=replay))
    return render_template("play.html", game=game, mode="replay", subject=replay)


@blueprint.get("/history")
def history() -> str:
    return render_template("history.html")


@blueprint.get("/scores")
def scores() -> str:
    return render_template("scores.html")


@blueprint.get("/app/qr.svg")
def qr_code() -> Response:
    address = current_services().address
    if address is None:
        raise NotFound("only this machine can reach the arcade; start it with --host 0.0.0.0 to share it")
    picture = io.BytesIO()
    segno.make(address, micro=False).save(picture, kind="svg", scale=4, border=2, light="#fff")
    return Response(picture.getvalue(), mimetype="image/svg+xml")


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    return {"status": "ok"}
