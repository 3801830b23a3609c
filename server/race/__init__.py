"""`/race/<game>`: two to four boards on one seed. A race lasts as long as the socket that started it."""

from dataclasses import dataclass
from typing import Any

from flask import Flask, render_template
from flask_socketio import SocketIO
from pydantic import Field, StrictBool

from games.chance import Seed, new_seed
from games.errors import InputError, Model, quoted
from games.game import Game
from games.match import PERSON
from games.registry import find_game
from server.errors import NotFound
from server.race.heat import NAMESPACE, Heat
from server.race.lanes import Course
from server.rates import Quota, RateLimit
from server.rooms.messages import Key, Toggle
from server.routes.bodies import game_named
from server.services import Services
from server.sockets.audience import Ack
from server.sockets.client import Client
from server.sockets.events import Events

RACES_PER_VISITOR = 3
RACES = 40


class Start(Model):
    game: str
    lanes: list[str] = Field(min_length=2, max_length=4, description='SPECs, and "person" at most once.')
    board: str | None = None
    endless: StrictBool = False
    seed: Seed | None = None
    handling: dict[str, Any] = {}


class Speed(Model):
    speed: float = Field(strict=True, ge=0.05, le=2)


@dataclass
class _Track:
    heat: Heat | None = None
    speed: float = 1

    def current(self) -> Heat:
        if self.heat is None:
            raise InputError("no race has been started")
        return self.heat


def install(app: Flask, socketio: SocketIO, services: Services) -> None:
    events = Events(socketio, NAMESPACE, services.sockets)
    races = Quota("races", RACES_PER_VISITOR, RACES)
    starts = RateLimit("new races", rate=1, burst=20)

    @app.get("/race/<game>")
    def race(game: str) -> str:
        return render_template("race.html", game=_raced(game_named(game)))

    def join(client: Client) -> None:
        client.place = _Track()

    def leave(client: Client) -> None:
        if client.place.heat:
            client.place.heat.abandon()
            races.give_back(client.visitor)

    events.admit(lambda _client, _auth: None, join, leave)

    @events.on("start", Start)
    def start(client: Client, request: Start) -> None:
        track: _Track = client.place
        course = _course(request)
        if request.lanes.count(PERSON) > 1:
            raise InputError("only one lane can be yours")
        entrants = [
            None if spec == PERSON else services.catalogue.choose(request.game, spec)
            for spec in request.lanes
        ]
        course.game.driver(course.game.rules).configure(request.handling)
        starts.check(client.visitor)
        if track.heat:
            track.heat.abandon()
        else:
            races.take(client.visitor)
        track.heat = Heat(services.catalogue, course, entrants, request.handling, request.endless)
        track.heat.audience.add(client)
        track.heat.speed = track.speed

    @events.on("speed", Speed)
    def speed(client: Client, request: Speed) -> None:
        client.place.speed = request.speed
        if client.place.heat:
            client.place.heat.speed = request.speed

    events.on("ack", Ack)(lambda client, ack: client.place.current().audience.acknowledge(client, ack.n))
    events.on("key", Key)(lambda client, key: client.place.current().key(key.key, key.down))
    events.on("pause", Toggle)(lambda client, pause: client.place.current().pause(pause.on))
    events.on("finish", Model)(lambda client, _: client.place.current().finish())


def _raced(game: Game) -> Game:
    if game.race is None:
        raise NotFound(f"{game.title} has no race")
    return game


def _course(request: Start) -> Course:
    game = _raced(find_game(request.game))
    assert game.race
    board = next(iter(game.race.boards)) if request.board is None else request.board
    if board not in game.race.boards:
        raise InputError(f"there is no board {quoted(board)} (known: {', '.join(game.race.boards)})")
    seed = new_seed(short=True) if request.seed is None else request.seed
    return Course(game, game.race.boards[board], seed)
