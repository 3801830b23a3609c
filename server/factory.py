"""Puts the app together."""

from pathlib import Path

from flask import Flask

from games.registry import all_games
from server import lab, move_service, race, rooms
from server.config import Config
from server.guards import Guards
from server.routes import api, assets, pages, records, refusals
from server.routes.bodies import MAX_BODY_BYTES
from server.services import Services
from server.sockets.gate import create_socketio
from server.visitors import remember_visitor
from server.web import arena


def create_app(config: Config) -> Flask:
    """The whole arcade. `app.extensions["pentacade"].closing.close()` stops it."""
    app = Flask("server", static_folder=None, template_folder=_bundled("templates"))
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    services = app.extensions["pentacade"] = Services(config)
    app.jinja_env.globals["games"] = all_games()
    app.context_processor(lambda: {"address": services.address})
    app.after_request(remember_visitor)
    refusals.install(app)
    assets.install(app, _bundled("static"))
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(move_service.blueprint)
    api.install(app, services)
    records.install(app, services)
    socketio = create_socketio(app)
    for part in (race, lab, arena, rooms):  # The last is offered each packet first.
        part.install(app, socketio, services)
    app.wsgi_app = Guards(app.wsgi_app, config)  # type: ignore[method-assign]
    return app


def _bundled(name: str) -> Path:
    """A folder that is inside this package once installed, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
