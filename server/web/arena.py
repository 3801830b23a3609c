"""The arena's page, and the routes through which it starts, follows and cancels a bench."""

from pathlib import Path
from typing import Annotated, Any

from flask import Blueprint, Flask, Response, render_template, request, send_file
from pydantic import Field
from socketio import Server

import ai.arena
from ai.arena.limits import DEFAULT_GAMES
from ai.arena.plan import Conditions, Plan, checked_settings, opponent_spec
from games.chance import Seed
from games.errors import Model
from games.registry import rules as rules_of
from server.agents.catalogue import Catalogue
from server.errors import Forbidden
from server.jobs.arena import Runs
from server.services import Services
from server.storage.library import Library
from server.web.bodies import read_body
from server.web.visitors import current_visitor

MAX_AGENTS = 8
MAX_GAMES = 1000
MAX_MOVES = 1_000_000
_REPORT_STYLES = Path(ai.arena.__file__).with_name("templates") / "report.css"
_BOUNDS = {"agents": MAX_AGENTS, "games": MAX_GAMES, "moves": MAX_MOVES, "usual-games": DEFAULT_GAMES}


class Order(Model):
    game: str
    settings: dict[str, Any] = {}
    position: Annotated[str, Field(pattern=r"^\w{1,64}$")] | None = None
    """The id of a stored position to start from, such as an uploaded maze's. It brings its own settings."""
    agents: Annotated[list[str], Field(min_length=1, max_length=MAX_AGENTS)]
    opponent: str | None = None
    games: Annotated[int, Field(strict=True, ge=1, le=MAX_GAMES)]
    seed: Seed = 1
    max_moves: Annotated[int, Field(strict=True, ge=1, le=MAX_MOVES)] | None = None

    def plan(self, catalogue: Catalogue, library: Library) -> Plan:
        rules = rules_of(self.game)
        settings, start = checked_settings(rules, self.settings), None
        if self.position is not None:
            state = library.position(rules, self.position)
            settings, start = rules.settings(state), rules.position(state)
        opponent = opponent_spec(rules, self.opponent)
        return Plan(
            conditions=Conditions(
                game=self.game, settings=settings, start=start, seed=self.seed, max_moves=self.max_moves
            ),
            agents=[catalogue.choose(self.game, spec).entrant for spec in self.agents],
            opponent=None if opponent is None else catalogue.choose(self.game, opponent).entrant,
            games=self.games,
        )


def install(app: Flask, _server: Server, services: Services) -> None:
    runs = Runs(services.catalogue.pool)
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
