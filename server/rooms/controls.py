"""What a player can do to a room. Each control checks first, so that a refusal changes nothing."""

from time import monotonic
from typing import Any

from games.errors import InputError, Model, quoted
from games.game import Game
from games.match import PERSON
from server.rooms import messages
from server.rooms.conductor import Pause
from server.rooms.room import Room
from server.rooms.seating import Member
from server.rooms.timeline import Timeline
from server.services import Services
from server.storage.record import FRIEND

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, "turbo")


def press(room: Room, member: Member, event: messages.Key) -> None:
    check_key(room.game, event.key)
    # Keys go on arriving for a moment after a game has ended.
    if not room.timeline.outcome:
        _check_turn(room, member)
        room.conductor.press(event.key, monotonic())
    room.screen.input = event.seq


def lift(room: Room, member: Member, event: messages.Key) -> bool:
    """Whether anything can have come of it. Most keys mean nothing by coming up."""
    check_key(room.game, event.key)
    conductor = room.conductor
    in_control = conductor.seat in room.seating.seats_of(member) and not conductor.automatic
    return in_control and conductor.lift(event.key, monotonic())


def release(room: Room, _member: Member, _event: Model) -> None:
    room.timeline.driver.release_keys()


def act(room: Room, member: Member, event: messages.Act) -> None:
    if room.game.driver.realtime:
        raise InputError(f"{room.game.name} runs in real time, and is played with keys")
    _check_turn(room, member)
    room.conductor.play_by_hand(room.timeline.rules.legal_action(room.timeline.state, event.action))
    room.screen.input = event.seq


def configure(room: Room, _member: Member, event: messages.Configure) -> None:
    room.timeline.configure(event.preferences)


def switch(room: Room, member: Member, event: messages.Toggle) -> None:
    if event.on != member.ai:
        member.ai, room.notice = event.on, None
        room.conductor.change_hands(member.seat)
    if event.on and room.conductor.pause is Pause.AUTOMATIC:
        room.conductor.resume()
    room.announce()


def agent(room: Room, member: Member, event: messages.Spec) -> None:
    room.services.catalogue.choose(room.game.name, event.spec)
    if event.spec != member.agent:
        member.agent, room.notice = event.spec, None
        if member.ai:
            room.conductor.dismiss(member.seat)
    room.announce()


def opponent(room: Room, member: Member, event: messages.Spec) -> None:
    check_opponent(room.services, room.game, event.spec)
    seating, record = room.seating, room.timeline.record
    if event.spec == seating.opponent:
        return
    if member is not seating.host or (seating.guest and seating.guest.client):
        raise InputError("the opponent cannot be changed while a friend is here")
    if record.finished is None and room.timeline.length > 1:
        record.conduct.changed_opponent = True
    seating.change_opponent(event.spec)
    room.notice = None
    room.conductor.dismiss(1 - member.seat)
    room.announce()


def speed(room: Room, _member: Member, event: messages.SetSpeed) -> None:
    if event.speed not in SPEEDS:
        raise InputError(f"speed should be one of {', '.join(map(str, SPEEDS))}")
    room.conductor.speed = event.speed
    room.announce()


def pause(room: Room, _member: Member, event: messages.Toggle) -> None:
    if not event.on:
        room.conductor.resume()
        if room.notice:
            room.notice = None
            room.announce()
    elif room.seating.guest is None or room.timeline.record.finished:
        room.conductor.hold(Pause.ASKED)


def restart(room: Room, member: Member, event: messages.Restart) -> None:
    seating = room.seating
    seat = check_seat(room.game, member.seat if event.seat is None else event.seat)
    timeline = new_timeline(room.services, room.game, event, room.timeline)
    member.wants_rematch = True
    if all(each.wants_rematch for each in seating.members):
        room.restart(timeline, swap_seats=seating.guest is not None or seat != member.seat)
    room.announce()


def seek(room: Room, _member: Member, event: messages.Seek) -> None:
    _check_alone(room, "the timeline")
    room.conductor.seek(event.index)


def step(room: Room, _member: Member, _event: Model) -> None:
    _check_alone(room, "stepping")
    room.conductor.step()


def hint(room: Room, member: Member, _event: Model) -> None:
    _check_turn(room, member)
    assert member.client
    ticking = room.game.driver.realtime and room.conductor.status(monotonic())[0] != "ready"
    if ticking or room.conductor.playback:
        room.conductor.hold(Pause.AUTOMATIC)  # Or the position would be gone before the hint could be read.
    if room.timeline.record.finished is None:
        room.timeline.record.conduct.advised = True
    room.coach.hint(room.conductor, member.client)
    room.announce()


def review(room: Room, member: Member, _event: Model) -> None:
    if room.timeline.record.finished is None:
        raise InputError("a game can be reviewed once it is over")
    assert member.client
    room.coach.review(room.timeline, member.seat, member.client)


def share(room: Room) -> dict[str, Any]:
    timeline = room.timeline
    return {"position": room.services.library.add_position(timeline.rules, timeline.state)}


def new_timeline(
    services: Services, game: Game, wish: messages.Restart, last: Timeline | None = None
) -> Timeline:
    """With no settings and no position, it begins as the `last` one did."""
    start = services.library.position(game.rules, wish.position) if wish.position else None
    settings = {**game.page_settings, **(wish.settings or {})}
    if last and wish.settings is None and start is None:
        settings = last.record.settings
        start = last.match.start if last.record.conduct.own_start else None
    return Timeline.begin(game, settings, wish.seed, start)


def check_key(game: Game, key: str) -> None:
    if key not in (keys := game.driver.keys):
        raise InputError(f"{game.name} has no key {quoted(key)} (known: {', '.join(keys) or 'none'})")


def check_seat(game: Game, seat: int) -> int:
    if seat >= len(game.rules.seats):
        raise InputError(f"{game.name} has only one seat")
    return seat


def check_opponent(services: Services, game: Game, spec: str) -> str:
    if len(game.rules.seats) == 1:
        raise InputError(f"{game.name} is a game for one, and has no opponent")
    return spec if spec in (PERSON, FRIEND) else services.catalogue.choose(game.name, spec).spec


def _check_turn(room: Room, member: Member) -> None:
    seating, seat = room.seating, room.conductor.seat
    if room.timeline.outcome:
        raise InputError("the game is over")
    if seating.lacks_friend:
        raise InputError("your friend has not joined yet")
    if seating.guest and room.timeline.record.finished:
        raise InputError("this game is over; ask for a rematch")
    if seat not in seating.seats_of(member):
        raise InputError("it is not your turn")
    if seating.agent_at(seat):
        raise InputError("the AI has your seat; turn the switch off to play")


def _check_alone(room: Room, what: str) -> None:
    if room.seating.guest and room.timeline.record.finished is None:
        raise InputError(f"between friends, {what} is for when the game is over")
