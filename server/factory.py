"""Puts the app together."""

import mimetypes
from pathlib import Path

from flask import Flask, Response
from flask_compress import Compress

from games.registry import all_games
from server.config import Config
from server.jobs.agent_games import AgentGames
from server.jobs.review import Reviewer
from server.live.registry import RoomRegistry
from server.services import Services
from server.web import (
    analysis,
    api,
    arena,
    contests,
    host,
    identity,
    lab,
    ladder,
    lobby,
    monitoring,
    move_service,
    pages,
    puzzles,
    race,
    records,
    refusals,
    relay,
    reviews,
    room_events,
    rooms,
)
from server.web.bodies import MAX_BODY_BYTES
from server.web.guards import Guards
from server.web.sockets import Namespace, create_socketio
from server.web.visitors import remember_visitor

mimetypes.add_type("text/javascript", ".js")  # Windows's own table can call a module text/plain.


def create_app(config: Config) -> Flask:
    """Returns the whole arcade. `app.extensions["pentacade"].closing.close()` stops it."""
    app = Flask(__name__, static_folder=_bundled("static"), template_folder=_bundled("templates"))
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    Compress(app)
    services = app.extensions["pentacade"] = Services(config)
    app.jinja_env.globals["games"] = all_games()
    app.context_processor(lambda: {"address": services.address})
    app.after_request(remember_visitor)
    app.after_request(_forbid_storing)
    refusals.install(app)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(host.blueprint)
    app.register_blueprint(move_service.blueprint)
    api.install(app, services)
    records.install(app, services)
    analysis.install(app, services)
    server, registry = create_socketio(app, services.database.is_shared), RoomRegistry(services)
    relay.install(app, services)  # Inside whatever decides who the visitor is.
    services.closing.callback(registry.close)
    services.closing.callback(AgentGames(services, registry).close)
    rooms.install(app, services, registry)
    room_events.install(server, services, registry)
    reviewer = Reviewer(services)
    reviews.install(app, services, reviewer)
    puzzles.install(app, services, registry, reviewer)
    contests.install(app, services, registry)
    identity.install(app, services)
    for part in (lobby, race, lab, arena, ladder):
        part.install(app, server, services)
    Namespace(server, "/agents", services, lambda _connection, _auth: None)
    monitoring.install(app, services, registry)
    app.wsgi_app = Guards(app.wsgi_app, config)  # type: ignore[method-assign]
    return app


def _forbid_storing(response: Response) -> Response:
    """Static files say for themselves that they may be kept, and checked at each use."""
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _bundled(name: str) -> Path:
    """Returns a folder that is inside this package once installed, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
