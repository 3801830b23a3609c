"""The lobby's page, and the socket over which its cabinets play."""

from flask import Flask, render_template
from socketio import Server

from server.live.lobby import Lobby
from server.services import Services
from server.storage.library import showcase_id
from server.web.sockets import Namespace


def install(app: Flask, server: Server, services: Services) -> None:
    lobby = Lobby(services.catalogue)
    services.closing.callback(lobby.close)
    Namespace(server, "/lobby", services, lambda connection, _auth: connection, lobby.join, lobby.leave)

    @app.get("/")
    def lobby_page() -> str:
        return render_template("lobby.html")

    @app.get("/app/lobby")
    def cabinets() -> dict[str, object]:
        return {"cabinets": [{"game": game.name, "showcase": showcase_id(game.name)} for game in lobby.games]}
