"""What a member can do to a room, beyond its game's own commands. A refusal changes nothing."""

from msgspec.structs import replace

from games.engine.events import Reseat
from games.errors import InputError
from server.errors import NotFound
from server.live.new_game import Start, arrange_seats, new_game, opponent_of, opponent_seat
from server.live.room import Rematch, Room
from server.storage.record import FRIEND, Member, new_id


def restart(room: Room, person: str, start: Start, seat: int | None = None) -> None:
    """Between friends this offers a rematch, or accepts one, in which they swap seats."""
    _check_is_game(room)
    seats = room.live.seats
    if not room.guest:
        seat = room.seat if seat is None else seat
        seats = arrange_seats(seats[room.seat], seat, opponent_of(seats, room.seat))
        room.restart(new_game(room.game, start, seats), seat)
    elif room.rematch and room.rematch.by != person:
        room.restart(new_game(room.game, room.rematch.start, seats[::-1]), 1 - room.seat)
    elif room.live.match.line.length:  # Otherwise it is the second click of a double click.
        new_game(room.game, start, seats)  # So that bad settings are refused now.
        room.rematch = Rematch(person, start)


def next_start(room: Room, seed: int | None, same_start: bool) -> Start:
    """Returns how "Play again" begins: from the usual start, unless the player brought the maze."""
    record, first, rules = room.board.recording.record, room.live.match.start, room.game.rules
    is_own_file = rules.file_setting and rules.file_setting not in record.settings and not first.moves
    settings = {**room.game.page_settings, **record.settings}
    return Start(settings, seed, first if same_start or is_own_file else None)


def change_opponent(room: Room, person: str, opponent: str) -> None:
    _check_is_game(room)
    seats = room.live.seats
    if opponent == opponent_of(seats, room.seat_of(person)):
        return
    if room.guest:
        raise InputError("your friend has a seat in this game; start another to change the opponent")
    room.invite = new_id() if opponent == FRIEND else None
    if opponent == FRIEND and room.board.recording.record.finished:
        seats = arrange_seats(seats[room.seat], room.seat, FRIEND)
        room.restart(new_game(room.game, next_start(room, None, same_start=False), seats), room.seat)
    else:
        room.board.runner.send(Reseat(1 - room.seat, opponent_seat(seats[room.seat], opponent)))


def accept_invitation(room: Room, visitor: str) -> Member:
    """Gives a member their own seat back, and the first newcomer the vacant one."""
    if member := room.member(visitor):
        return member
    if room.guest:
        raise NotFound("someone else has already taken this invitation")
    room.members = (*room.members, Member(visitor))
    vacant = room.live.seats[1 - room.seat]
    room.board.runner.send(Reseat(1 - room.seat, replace(vacant, person=visitor)))
    room.announce()
    return room.members[-1]


def _check_is_game(room: Room) -> None:
    if room.is_analysis:
        raise InputError("this is an analysis board; set up another position, or play on from this one")
