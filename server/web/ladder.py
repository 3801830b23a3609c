"""The ladders' pages and routes, and the socket over which the projector's games are played."""

from datetime import UTC, datetime
from functools import cache, partial

from flask import Blueprint, Flask, redirect, render_template, request
from msgspec import to_builtins
from socketio import Server
from sqlalchemy import RowMapping
from werkzeug import Response

from ai.ladder.terms import MAX_MOVES
from games.errors import quoted
from games.registry import MODULES, find_game
from server.errors import NotFound
from server.jobs.ladder import REPLAY_PREFIX, Ladder, Ladders, Place
from server.live.exhibition import Exhibition
from server.services import Services
from server.storage.ladders import PAGE_GAMES, games_of
from server.web.bodies import JsonObject, game_named
from server.web.sockets import Connection, Namespace

_FOR_THE_OPPONENT = {"win": "loss", "draw": "draw", "cutoff": "cutoff"}
"""Any other outcome is the opponent's win."""


def install(app: Flask, server: Server, services: Services) -> None:
    ladders = Ladders(services)
    services.closing.callback(ladders.close)
    blueprint = Blueprint("ladder", __name__)

    @blueprint.get("/ladder")
    def fullest() -> Response:
        return redirect(f"/ladder/{max(MODULES, key=lambda game: len(ladders.of(game).state.present))}")

    @blueprint.get("/ladder/<game>")
    def page(game: str) -> str:
        view = request.args.get("view")
        template = "projector.html" if view in ("projector", "knock-out") else "ladder.html"
        return render_template(template, game=game_named(game), view=view, max_moves=MAX_MOVES)

    @blueprint.get("/api/v1/ladders/<game>")
    def ranking(game: str) -> JsonObject:
        return {"agents": [_entry(place) for place in ladders.of(game_named(game).name).places()]}

    @blueprint.get("/app/ladders/<game>")
    def table(game: str) -> JsonObject:
        ladder = ladders.of(game_named(game).name)
        present = [ladder.versions[key] for key in ladder.state.present]
        return {
            "agents": [
                _entry(place)
                | {"faults": place.standing.faults, "yardstick": ladder.is_yardstick(place.version)}
                | {"version": _numbers(ladder, place.version.agent)[place.version.id]}
                for place in ladder.places()
            ],
            "waiting": [each.agent for each in present if not each.standing],
            "broken": ladder.state.broken,
            "settled": ladder.state.is_settled,
        }

    @blueprint.get("/app/ladders/<game>/agents/<agent>")
    def history(game: str, agent: str) -> JsonObject:
        ladder = ladders.of(game_named(game).name)
        if not (numbers := _numbers(ladder, agent)):
            raise NotFound(f"{quoted(agent)} has never been on this ladder")
        before = request.args.get("before", type=float)
        games = services.database.browse(partial(games_of, keys=list(numbers), before=before))
        return {
            "versions": [
                {
                    "number": number,
                    "entered": _iso(version.entered),
                    "standing": to_builtins(version.standing),
                }
                for number, version in enumerate(ladder.history(agent), start=1)
            ],
            "games": [_as_seen_by(numbers, row, ladder) for row in games[:PAGE_GAMES]],
            "more": games[PAGE_GAMES - 1]["played"] if len(games) > PAGE_GAMES else None,
        }

    @cache
    def exhibition(game: str, is_knock_out: bool) -> Exhibition:
        return Exhibition(services.catalogue, find_game(game), lambda: _best(ladders.of(game)), is_knock_out)

    def admit(connection: Connection, _auth: object) -> tuple[Exhibition, Connection]:
        game, _, view = connection.query.get("room", "").partition("/")
        return exhibition(game_named(game).name, view == "knock-out"), connection

    Namespace(
        server,
        "/ladder",
        services,
        admit,
        lambda seat: seat[0].join(seat[1]),
        lambda seat: seat[0].leave(seat[1]),
    )
    app.register_blueprint(blueprint)


def _entry(place: Place) -> JsonObject:
    figures = {name: getattr(place.standing, name) for name in ("games", "value", "low", "high")}
    return {"agent": place.version.agent, "rank": place.rank, **figures}


def _best(ladder: Ladder) -> list[str]:
    """Returns the folder's agents, best first. The yardsticks follow only where one would be alone."""
    places = sorted(ladder.places(), key=lambda place: ladder.is_yardstick(place.version))
    own = sum(not ladder.is_yardstick(place.version) for place in places)
    return [place.version.agent for place in places[: max(own, 2)]]


def _numbers(ladder: Ladder, agent: str) -> dict[str, int]:
    """Returns the number of each of an agent's versions, by its id."""
    return {version.id: number for number, version in enumerate(ladder.history(agent), start=1)}


def _as_seen_by(numbers: dict[str, int], row: RowMapping, ladder: Ladder) -> JsonObject:
    """Returns a stored game from the side of the agent whose versions these are."""
    own, other, outcome = row["version"], row["opponent"], row["outcome"]
    by_fault = row["forfeit"] or outcome not in (*_FOR_THE_OPPONENT, "loss")
    if own not in numbers:
        own, other, outcome = other, own, _FOR_THE_OPPONENT.get(outcome, "win")
    if other and by_fault:
        outcome = "win by forfeit" if outcome == "win" else "loss by a fault"
    return {
        "replay": REPLAY_PREFIX + row["id"],
        "version": numbers[own],
        "opponent": other and ladder.versions[other].agent,
        "outcome": outcome,
        "score": None if other else row["score"],
        "moves": row["moves"],
    }


def _iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat()
