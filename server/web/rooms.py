"""The routes that open, find and delete games and their rooms."""

from flask import Blueprint, Flask, render_template, request

from games.engine.live_game import CHAMPION, Seat
from games.engine.snapshot import Snapshot
from games.errors import InputError
from games.game import Game
from games.line import FRIEND
from games.match import PERSON
from games.registry import find_game
from server.errors import Forbidden
from server.live import analysis, controls
from server.live.new_game import Start, arrange_seats, new_game, seats_for_replay
from server.live.registry import RoomRegistry
from server.live.room import Room
from server.rates import RateLimit
from server.services import Services
from server.storage.record import SavedGame
from server.web.bodies import read_body
from server.web.messages import NewGame, NewRoom
from server.web.relay import servers_asked
from server.web.visitors import current_visitor


def install(app: Flask, services: Services, rooms: RoomRegistry) -> None:
    routes = Blueprint("rooms", __name__)
    openings = RateLimit("new games", rate=10, burst=100)

    @routes.post("/app/rooms")
    def open_room() -> dict[str, str]:
        visitor, wish = current_visitor(), read_body(NewRoom)
        openings.check(visitor)
        game = find_game(wish.game)
        if wish.analysis:
            room = _open_analysis(services, rooms, game, visitor, wish)
        elif wish.replay is not None:
            room = _open_stored(services, rooms, game, visitor, wish)
        else:
            resumed = (
                rooms.resume(visitor, game.name, servers_asked(request.environ)) if wish.resume else None
            )
            room = resumed or _open_new(services, rooms, game, visitor, wish)
        member = room.member(visitor)
        assert member
        rooms.hand_over(room)
        return {"room": room.id, "token": member.token}

    @routes.post("/app/invitations/<code>")
    def accept_invitation(code: str) -> dict[str, str]:
        openings.check(current_visitor())
        room = rooms.inviting(code)
        member = controls.accept_invitation(room, current_visitor())
        rooms.hand_over(room)
        return {"game": room.game.name, "room": room.id, "token": member.token}

    @routes.delete("/app/history/<game_id>")
    def delete_game(game_id: str) -> dict[str, str]:
        openings.check(current_visitor())
        record = services.library.game(game_id).record
        if record.is_try and (record.is_sealed or record.origin == "challenge"):
            raise Forbidden("this is your one try, so it can be deleted only once it is over")
        rooms.delete_game(current_visitor(), game_id)
        return {}

    @routes.get("/watch/<room>")
    def watch(room: str) -> str:
        return render_template("play.html", game=rooms.game_in(room), mode="watch", subject=room)

    app.register_blueprint(routes)


def read_start(services: Services, game: Game, wish: NewGame) -> tuple[Start, int | None]:
    """Returns how a game is to begin, and the seat that was chosen or is to move in the position."""
    if wish.seat is not None and wish.seat >= len(game.rules.seats):
        raise InputError(f"{game.name} has only one seat")
    state = services.library.position(game.rules, wish.position) if wish.position else None
    seat = game.rules.mover(state) if state is not None and wish.seat is None else wish.seat
    return Start({**game.page_settings, **(wish.settings or {})}, wish.seed, state), seat


def checked_opponent(services: Services, game: Game, spec: str) -> str:
    if len(game.rules.seats) == 1:
        raise InputError(f"{game.name} is a game for one, and has no opponent")
    if spec == PERSON and game.rules.simultaneous:
        raise InputError(f"in {game.name} both sides move at once, so a friend needs a screen of their own")
    return spec if spec in (PERSON, FRIEND) else services.catalogue.choose(game.name, spec).spec


def _open_new(services: Services, rooms: RoomRegistry, game: Game, visitor: str, wish: NewRoom) -> Room:
    own = Seat(visitor, services.catalogue.choose(game.name, wish.agent or CHAMPION).spec, wish.ai)
    opponent = checked_opponent(services, game, wish.opponent) if wish.opponent else game.opponent
    start, seat = read_start(services, game, wish)
    saved = new_game(game, start, arrange_seats(own, seat or 0, opponent))
    assert saved.snapshot
    return rooms.open(visitor, saved, saved.snapshot, seat or 0, is_stored=False)


def _open_analysis(services: Services, rooms: RoomRegistry, game: Game, visitor: str, wish: NewRoom) -> Room:
    agent = services.catalogue.choose(game.name, wish.agent or CHAMPION).spec
    if wish.replay is None:
        return analysis.open_new(rooms, game, read_start(services, game, wish)[0], visitor, agent)
    saved = _stored_game(services, game, visitor, wish.replay)
    return analysis.open_stored(rooms, saved, visitor, agent, wish.line, wish.move)


def _stored_game(services: Services, game: Game, visitor: str, key: str) -> SavedGame:
    saved = services.library.replay(key, visitor)
    if saved.match.rules.name != game.name:
        raise InputError(f"that replay is a game of {saved.match.rules.name}, not of {game.name}")
    return saved


def _open_stored(services: Services, rooms: RoomRegistry, game: Game, visitor: str, wish: NewRoom) -> Room:
    def is_offered(spec: str) -> bool:
        try:
            return bool(services.catalogue.choose(game.name, spec))
        except InputError:
            return False

    saved = _stored_game(services, game, visitor, wish.replay or "")
    record, match = saved.record, saved.match
    if not record.finished:
        return rooms.continue_game(visitor, record.id)
    match = match.seek(wish.move or 0, match.main_id if wish.line is None else wish.line)
    seat = record.seat_of(visitor)
    snapshot = Snapshot(seats_for_replay(match, seat, visitor, is_offered), match.line_id, match.index)
    return rooms.open(visitor, saved, snapshot, seat, is_stored=True)
