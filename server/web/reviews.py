"""Routes for reviews, and for a visitor's results over time."""

from flask import Blueprint, Flask, Response, jsonify
from msgspec.structs import replace

from games.errors import InputError
from server.jobs.review import Reviewer
from server.rates import RateLimit
from server.services import Services
from server.storage import reviews
from server.storage.record import SavedGame
from server.web.visitors import current_visitor


def install(app: Flask, services: Services, reviewer: Reviewer) -> None:
    routes = Blueprint("reviews", __name__, url_prefix="/app")
    lookups = RateLimit("reviews asked for", rate=5, burst=60)

    @routes.get("/reviews/<game_id>/<int:line>")
    def stored_review(game_id: str, line: int) -> Response:
        lookups.check(current_visitor())
        return _reply(reviewer.stored(finished_line(services, current_visitor(), game_id, line)))

    @routes.post("/reviews/<game_id>/<int:line>")
    def review(game_id: str, line: int) -> Response:
        """Starts a review if need be. It is asked again until its reply holds the report."""
        if (progress := reviewer.progress(game_id, line)) is None:
            visitor = current_visitor()
            lookups.check(visitor)
            game = finished_line(services, visitor, game_id, line)
            if report := reviewer.stored(game):
                return _reply(report)
            reviewer.start(visitor, game)
        return jsonify(report=None, progress=progress or 0)

    @routes.get("/progress")
    def progress() -> dict[str, list[reviews.Result]]:
        visitor = current_visitor()
        lookups.check(visitor)
        return {
            "results": services.database.browse(lambda connection: reviews.results_of(connection, visitor))
        }

    app.register_blueprint(routes)


def finished_line(services: Services, visitor: str, game_id: str, line: int) -> SavedGame:
    """Returns a game with its cursor at the end of that line. Raises InputError."""
    game = services.library.replay(game_id, visitor)
    if not game.record.finished:
        raise InputError("a game can be reviewed once it is over")
    return replace(game, match=game.match.seek(line_id=line))


def _reply(report: bytes | None) -> Response:
    return Response(b'{"report":%s}' % (report or b"null"), mimetype="application/json")
