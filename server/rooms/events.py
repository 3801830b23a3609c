"""Connects the default namespace's events to the rooms."""

from collections.abc import Callable
from typing import Any, NamedTuple

from flask_socketio import SocketIO

from games.errors import Model
from server.errors import Forbidden
from server.rates import RateLimit
from server.rooms import controls, messages
from server.rooms.house import House
from server.rooms.room import Room
from server.rooms.seating import Member
from server.sockets.audience import Ack
from server.sockets.client import Client
from server.sockets.events import Events

Control = Callable[[Room, Member, Any], None]

CONTROLS: dict[str, tuple[type[Model], Control]] = {
    "release": (Model, controls.release),
    "act": (messages.Act, controls.act),
    "configure": (messages.Configure, controls.configure),
    "switch": (messages.Toggle, controls.switch),
    "agent": (messages.Spec, controls.agent),
    "opponent": (messages.Spec, controls.opponent),
    "speed": (messages.SetSpeed, controls.speed),
    "pause": (messages.Toggle, controls.pause),
    "restart": (messages.Restart, controls.restart),
    "seek": (messages.Seek, controls.seek),
    "step": (Model, controls.step),
    "hint": (Model, controls.hint),
    "review": (Model, controls.review),
}


class Place(NamedTuple):
    room: Room
    member: Member | None


def install(socketio: SocketIO, house: House) -> None:
    events = Events(socketio, "/", house.services.sockets)
    shares = RateLimit("links", rate=5, burst=60)

    def check(client: Client, auth: dict[str, Any]) -> None:
        room, token = house.find(client.query.get("room", "")), auth.get("token")
        client.place = Place(room, room.seating.holder_of(token) if token else None)

    events.admit(
        check,
        join=lambda client: client.place.room.join(client, client.place.member),
        leave=lambda client: client.place.room.leave(client),
    )
    for name, (model, control) in CONTROLS.items():
        events.on(name, model)(_for_players(control))

    @events.on("key", messages.Key)
    def key(client: Client, event: messages.Key) -> None:
        room, member = _seat_of(client)
        if event.down:
            controls.press(room, member, event)
        if event.down or controls.lift(room, member, event):
            room.refresh()

    @events.on("ack", Ack)
    def acknowledge(client: Client, event: Ack) -> None:
        client.place.room.audience.acknowledge(client, event.n)

    @events.on("explain", messages.Toggle)
    def explain(client: Client, event: messages.Toggle) -> None:
        room = client.place.room
        (room.not_looking.discard if event.on else room.not_looking.add)(client)
        room.refresh()

    @events.on("share", Model)
    def share(client: Client, _: Model) -> dict[str, Any]:
        shares.check(client.visitor)
        return controls.share(client.place.room)


def _for_players(control: Control) -> Callable[[Client, Any], None]:
    def handle(client: Client, event: Model) -> None:
        room, member = _seat_of(client)
        control(room, member, event)
        room.refresh()

    return handle


def _seat_of(client: Client) -> tuple[Room, Member]:
    room, member = client.place
    if member is None or member.client is not client:
        raise Forbidden("you are only watching this game")
    return room, member
