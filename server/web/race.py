"""`/race/<game>`: two to four boards on one seed. A race lasts as long as the socket that started it."""

from flask import Flask, render_template
from pydantic import Field, StrictBool
from socketio import Server

from games.chance import Seed, new_seed
from games.errors import InputError, Model, quoted
from games.game import Game
from games.match import PERSON
from games.registry import find_game
from server.errors import NotFound, TooMany, Unavailable
from server.live.lane import Course
from server.live.race import Race
from server.rates import RateLimit
from server.services import Services
from server.web.bodies import game_named
from server.web.messages import Clock, Key, Toggle
from server.web.sockets import Connection, Namespace, Reply

MAX_RACES_PER_VISITOR = 3
MAX_RACES = 40


class Start(Model):
    game: str
    lanes: list[str] = Field(min_length=2, max_length=4, description='SPECs, and "person" at most once.')
    board: str | None = None
    endless: StrictBool = False
    seed: Seed | None = None
    handling: dict[str, object] = {}


class Speed(Model):
    speed: float = Field(strict=True, ge=0.05, le=2)


class RaceList:
    """The race of each page that has started one."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._races: dict[Connection, Race] = {}
        self._speeds: dict[Connection, float] = {}
        self._starts = RateLimit("new races", rate=1, burst=20)

    def start(self, page: Connection, request: Start) -> Reply:
        """A refusal that time will mend has the code at which the page keeps trying."""
        course = _checked_course(request, page.visitor)
        for spec in set(request.lanes) - {PERSON}:
            self._services.catalogue.choose(request.game, spec)
        others = sum(each.visitor == page.visitor for each in self._races if each is not page)
        if others >= MAX_RACES_PER_VISITOR:
            raise TooMany(f"you already have as many races as one visitor may ({MAX_RACES_PER_VISITOR})")
        try:
            self._starts.check(page.visitor, self._services.clients.standing(page.visitor))
            self._make_space(page)
        except (TooMany, Unavailable) as error:
            return {"error": str(error), "code": "full"}
        self._races[page] = Race(self._services, page, course, request.lanes, request.endless)
        self._races[page].speed = self._speeds.get(page, 1)
        return None

    def set_speed(self, page: Connection, request: Speed) -> None:
        self._speeds[page] = request.speed
        if page in self._races:
            self._races[page].speed = request.speed

    def of(self, page: Connection) -> Race:
        if page not in self._races:
            raise InputError("no race has been started")
        return self._races[page]

    def leave(self, page: Connection) -> None:
        self._speeds.pop(page, None)
        if race := self._races.pop(page, None):
            race.finish(announce=False)

    def close(self) -> None:
        for page in list(self._races):
            self.leave(page)

    def _make_space(self, page: Connection) -> None:
        owners = {each: each.visitor for each, race in self._races.items() if not race.is_over}
        if page in owners:
            self._races[page].finish(announce=False)
        elif len(owners) >= MAX_RACES:
            if not (displaced := self._services.clients.job_to_displace(page.visitor, owners)):
                raise Unavailable("the arcade has all the races that it can take")
            self.leave(displaced)
            displaced.hang_up()  # Its page comes back, and waits for a place.


def install(app: Flask, server: Server, services: Services) -> None:
    races = RaceList(services)
    services.closing.callback(races.close)

    @app.get("/race/<game>")
    def race(game: str) -> str:
        return render_template("race.html", game=_raced(game_named(game)))

    namespace = Namespace(server, "/race", services, lambda connection, _auth: connection, leave=races.leave)
    namespace.on("start", Start, races.start)
    namespace.on("speed", Speed, races.set_speed)
    namespace.on("key", Key, lambda page, key: races.of(page).key(key.key, key.down, key.seq, key.at))
    namespace.on("clock", Clock, lambda page, clock: races.of(page).clock(clock.at))
    namespace.on("pause", Toggle, lambda page, pause: races.of(page).pause(pause.on))
    namespace.on("finish", Model, lambda page, _: races.of(page).finish())


def _raced(game: Game) -> Game:
    if game.race is None:
        raise NotFound(f"{game.title} has no race")
    return game


def _checked_course(request: Start, visitor: str) -> Course:
    game = _raced(find_game(request.game))
    assert game.race
    board = next(iter(game.race.boards)) if request.board is None else request.board
    if board not in game.race.boards:
        raise InputError(f"there is no board {quoted(board)} (known: {', '.join(game.race.boards)})")
    if request.lanes.count(PERSON) > 1:
        raise InputError("only one lane can be yours")
    game.driver(game.rules).configured(request.handling)
    seed = new_seed() if request.seed is None else request.seed
    return Course(game, game.race.boards[board], seed, visitor, request.handling)
