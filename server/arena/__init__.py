"""The arena's page, and the routes through which it starts, follows and cancels a bench."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, render_template, request, send_file
from flask_socketio import SocketIO

import ai.arena
from ai.arena.limits import DEFAULT_GAMES
from server.arena.order import MAX_AGENTS, MAX_GAMES, MAX_MOVES, Order
from server.arena.runs import Runs
from server.errors import Forbidden
from server.routes.bodies import read_body
from server.services import Services
from server.visitors import current_visitor

_REPORT_STYLES = Path(ai.arena.__file__).with_name("templates") / "report.css"
_BOUNDS = {"agents": MAX_AGENTS, "games": MAX_GAMES, "moves": MAX_MOVES, "usual-games": DEFAULT_GAMES}


def install(app: Flask, socketio: SocketIO, services: Services) -> None:
    runs = Runs(services.pool)
    services.closing.callback(runs.close)
    blueprint = Blueprint("arena", __name__)

    @blueprint.get("/arena")
    def page() -> str:
        return render_template("arena.html", bounds=_BOUNDS, running=runs.running_for(current_visitor()))

    @blueprint.get("/app/arena/report.css")
    def report_styles() -> Response:
        return send_file(_REPORT_STYLES, "text/css")

    @blueprint.post("/app/arena/runs")
    def start() -> dict[str, str]:
        plan = read_body(Order).plan(services.catalogue, services.library)
        return {"id": runs.start(current_visitor(), plan)}

    @blueprint.get("/app/arena/runs/<key>")
    def status(key: str) -> dict[str, Any]:
        run = runs.find(key)
        return {**run.status(request.args.get("seen", type=int)), "yours": run.owner == current_visitor()}

    @blueprint.post("/app/arena/runs/<key>/cancel")
    def cancel(key: str) -> dict[str, Any]:
        run = runs.find(key)
        if run.owner != current_visitor():
            raise Forbidden("only whoever started a run can cancel it")
        run.stop("Cancelled.")
        return {}

    @blueprint.get("/app/arena/runs/<key>/results.<kind>")
    def download(key: str, kind: str) -> Response:
        return send_file(runs.find(key).file(kind), as_attachment=True)

    app.register_blueprint(blueprint)
