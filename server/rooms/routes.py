"""The routes that open, find and share rooms."""

from contextlib import nullcontext
from typing import Any

from flask import Blueprint, Flask, render_template

from games.errors import InputError
from games.game import Game
from games.registry import find_game
from server.rates import Quota, RateLimit
from server.rooms.conductor import Pause
from server.rooms.controls import check_opponent, check_seat, new_timeline
from server.rooms.house import House
from server.rooms.messages import NewRoom
from server.rooms.room import Room
from server.rooms.seating import CHAMPION, Member, Seating
from server.rooms.timeline import Timeline
from server.routes.bodies import read_body
from server.storage.library import showcase_id
from server.storage.record import FRIEND
from server.visitors import current_visitor


def install(app: Flask, house: House) -> None:
    routes = Blueprint("rooms", __name__)
    openings = RateLimit("new games", rate=10, burst=100)
    loading = Quota("replays being opened", each=3, total=100)

    @routes.post("/app/rooms")
    def open_room() -> dict[str, str]:
        visitor, wish = current_visitor(), read_body(NewRoom)
        openings.check(visitor)
        game = find_game(wish.game)
        with loading.held(visitor) if wish.replay else nullcontext():
            room = (wish.resume and _resume(house, game, visitor)) or _open(house, game, visitor, wish)
        return {"room": room.id, "token": room.seating.host.token}

    @routes.post("/app/invitations/<code>")
    def accept_invitation(code: str) -> dict[str, str]:
        openings.check(current_visitor())
        room, guest = house.accept_invitation(code, current_visitor())
        return {"game": room.game.name, "room": room.id, "token": guest.token}

    @routes.get("/app/lobby")
    def lobby() -> dict[str, Any]:
        cabinets = house.cabinets.items()
        return {
            "cabinets": [
                {"game": game.name, "room": key, "showcase": showcase_id(game.name)} for key, game in cabinets
            ]
        }

    @routes.get("/watch/<room>")
    def watch(room: str) -> str:
        return render_template("play.html", game=house.find(room).game, mode="watch", subject=room)

    app.register_blueprint(routes)


def _resume(house: House, game: Game, visitor: str) -> Room | None:
    room = house.unfinished(visitor, game.name)
    if room and room.seating.host.ai:
        room.seating.host.ai = False
        room.conductor.change_hands(room.seating.host.seat)
        room.announce()
    return room


def _open(house: House, game: Game, visitor: str, wish: NewRoom) -> Room:
    services = house.services
    agent = services.catalogue.choose(game.name, wish.agent or CHAMPION).spec
    seat, opponent = check_seat(game, wish.seat or 0), game.opponent
    if wish.replay is None:
        timeline = new_timeline(services, game, wish)
    else:
        record = services.library.replay(wish.replay)
        if record.game != game.name:
            raise InputError(f"that replay is a game of {record.game}, not of {game.name}")
        timeline = Timeline.load(record)
        timeline.seek(wish.move or 0)
        if wish.seat is None:
            seat = 1 - record.seat if record.guest == visitor != record.visitor else record.seat
        opponent = record.opponent if record.opponent not in (None, FRIEND) else opponent
    if wish.opponent:
        opponent = check_opponent(services, game, wish.opponent)
    room = house.open(timeline, Seating(Member(visitor, seat, agent, wish.ai), opponent))
    if wish.replay is not None:
        room.conductor.hold(Pause.ASKED)
    return room
