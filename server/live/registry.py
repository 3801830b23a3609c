"""All the rooms: it opens them up to its capacity, puts idle ones away, and revives them.

With several servers, a room is open on the one that holds its lease, and writes to its game under another.
"""

from collections.abc import Collection
from contextlib import suppress
from time import monotonic

from msgspec.structs import replace

from games.engine.events import Switch
from games.engine.snapshot import Snapshot
from games.errors import InputError
from games.game import Game
from games.registry import find_game
from server import runtime
from server.errors import HeldElsewhere, NotFound, TooMany, Unavailable
from server.live.new_game import opponent_of
from server.live.recording import Recording
from server.live.room import Room
from server.services import Services
from server.socket_places import KEPT_SECONDS
from server.storage.record import FRIEND, Member, Record, RoomSetup, SavedGame, SavedRoom, new_id
from server.storage.writer import GAME_LEASE, ROOM_LEASE

_SWEEP_SECONDS = 1
_FRESH_SECONDS = 1
"""A new room's player is still on the way, so others may not crowd it out."""
_LEASE_IDLE_SECONDS = 10
"""How long a lease is kept without a room, since one may be on the point of opening."""


class RoomRegistry:
    """Each way of getting a room raises TooMany or Unavailable if there is no space for it.

    They raise HeldElsewhere if it is for another server to answer.
    """

    def __init__(self, services: Services) -> None:
        self._services, self._library, self._leases = services, services.library, services.leases
        self._rooms: dict[str, Room] = {}
        self._closed = False
        services.library.writer.listeners.append(self._announce)
        services.catalogue.listeners.append(self._renew_agents)
        services.leases.on_loss.append(self._give_up_lost)
        runtime.spawn(self._sweep)

    def __len__(self) -> int:
        return len(self._rooms)

    def open(self, visitor: str, game: SavedGame, snapshot: Snapshot, seat: int, is_stored: bool) -> Room:
        """Opens a room for one person, on a new game or on a finished one that they look at."""
        if is_stored and _players_of(game.record) == [visitor]:
            self._leases.take(GAME_LEASE + game.record.id)
        holder = self._holder_of(game.record.id)
        if holder and not holder.viewers:
            self._put_away(holder)
        return self._create(RoomSetup((Member(visitor),), seat, (), snapshot), game, is_stored)

    def find(self, key: str) -> Room:
        """Raises NotFound."""
        if key not in self._rooms:
            saved, game, is_held = self._load(key)
            if key not in self._rooms:  # Everyone who was in it comes back at once.
                self._admit(saved, game, is_stored=True, is_held=is_held)
        self._rooms[key].last_seen = monotonic()
        return self._rooms[key]

    def game_in(self, key: str) -> Game:
        """Returns which game a room plays, without opening it. Raises NotFound."""
        if key in self._rooms:
            return self._rooms[key].game
        return find_game(self._library.game(self._stored(key).game_id).match.rules.name)

    def is_open(self, game_id: str) -> bool:
        return any(room.board.recording.record.id == game_id for room in self._rooms.values())

    def hand_over(self, room: Room) -> None:
        """With several servers, leaves a room that nobody is in to whichever one its page connects to."""
        if self._leases.is_shared and not room.viewers and self._rooms.get(room.id) is room:
            record = room.board.recording.record
            self._put_away(room)
            self._library.writer.flush(record.id)
            self._library.writer.release(
                {ROOM_LEASE + room.id, GAME_LEASE + record.id} - self._leases_in_use()
            )

    def inviting(self, code: str) -> Room:
        room = next((room for room in self._rooms.values() if room.invite == code), None)
        if room is None and (saved := self._library.room_inviting(code)):
            room = self.find(saved.id)
        if room is None or room.invite != code:
            raise NotFound("this invitation is no longer open")
        return room

    def continue_game(self, visitor: str, game_id: str) -> Room:
        """Returns the room of this visitor's unfinished game, with their switch off."""
        if not self._holder_of(game_id) and (saved := self._library.room_playing(game_id)):
            self.find(saved.id)
        self._leases.take(GAME_LEASE + game_id)
        game = self._library.game(game_id)
        record, room = game.record, self._holder_of(game_id)
        if room is None:
            assert game.snapshot
            members = tuple(Member(person) for person in _players_of(record))
            room = self._create(RoomSetup(members, record.seat, (), game.snapshot), game, is_stored=True)
        room.command(Switch(visitor, on=False))
        return room

    def resume(self, visitor: str, game: str, asked: Collection[str]) -> Room | None:
        """Returns the room of the unfinished game that this visitor likeliest wants, and has not open.

        `asked` are the servers that have passed the request on, having found none of theirs to suit.
        """
        try:
            for game_id in self._library.resumable_games(visitor, game):
                elsewhere = self._leases.other_holder(GAME_LEASE + game_id)
                holder = self._holder_of(game_id)
                if not (elsewhere and elsewhere.id in asked) and not (holder and visitor in holder.present()):
                    return self.continue_game(visitor, game_id)
        except HeldElsewhere:
            raise
        except InputError:
            pass  # A new game is better than none.
        return None

    def delete_game(self, visitor: str, game_id: str) -> None:
        """Takes a game out of this visitor's History. One between friends lasts until both have done so."""
        if visitor not in _players_of(self._library.game(game_id).record):
            raise NotFound("that game is not in your History")
        self._leases.take(GAME_LEASE + game_id)
        game = self._library.game(game_id)
        record, room, writer = game.record, self._holder_of(game_id), self._library.writer
        if record.guest and record.deleted_by in (None, visitor):
            if room:
                room.board.recording.delete_for(visitor, room.live)
            else:
                writer.save_game(replace(game, record=replace(record, deleted_by=visitor)), game.match)
        else:
            if room:
                self._put_away(room)
                for viewer in room.viewers:
                    viewer.client.emit("closed", {})
            writer.delete_game(game_id)
        writer.flush(game_id)

    def close(self) -> None:
        self._closed = True
        for room in list(self._rooms.values()):
            self._send_away(room)

    def _stored(self, key: str) -> SavedRoom:
        if saved := self._library.room(key):
            return saved
        raise NotFound("there is no such room; it may have been closed")

    def _load(self, key: str) -> tuple[SavedRoom, SavedGame, bool]:
        """Returns a room, its game, and whether that is free of other servers.

        Each is read again once its lease is taken, since its last holder may have written until then.
        """
        saved = self._stored(key)
        if not self._leases.is_shared:
            return saved, self._library.game(saved.game_id), True
        self._leases.take(ROOM_LEASE + key)
        saved = self._stored(key)
        game = self._library.game(saved.game_id)
        if not _is_theirs(saved, game.record):
            return saved, game, False
        try:
            self._leases.take(GAME_LEASE + saved.game_id)
        except HeldElsewhere:
            if game.record.finished:  # Its player has it open in another room too.
                return saved, game, False
            self._library.writer.release({ROOM_LEASE + key} - self._leases_in_use())
            raise
        return saved, self._library.game(saved.game_id), True

    def _holder_of(self, game_id: str) -> Room | None:
        """Returns the one room that may write to this game, if it is open."""
        recordings = ((room, room.board.recording) for room in self._rooms.values())
        return next(
            (room for room, each in recordings if each.record.id == game_id and not each.read_only), None
        )

    def _create(self, setup: RoomSetup, game: SavedGame, is_stored: bool) -> Room:
        invite = new_id() if opponent_of(setup.snapshot.seats, setup.seat) == FRIEND else None
        return self._admit(SavedRoom(new_id(), game.record.id, invite, setup), game, is_stored)

    def _admit(self, saved: SavedRoom, game: SavedGame, is_stored: bool, is_held: bool = True) -> Room:
        if self._closed:
            raise Unavailable("the server is stopping")
        self._make_space(saved.setup.members[0].visitor)
        may_write = is_held and _is_theirs(saved, game.record) and self._holder_of(game.record.id) is None
        read_only = is_stored and not may_write
        recording = Recording(self._library.writer, game, is_stored=is_stored, read_only=read_only)
        room = self._rooms[saved.id] = Room(self._services, saved, game, recording)
        return room

    def _make_space(self, visitor: str) -> None:
        limits, rooms = self._services.config.limits, list(self._rooms.values())
        self._services.clients.note_arrival(visitor)
        own = [room for room in rooms if room.host == visitor]
        if len(own) >= limits.rooms_per_visitor:
            if not self._put_one_away(own, 0):
                raise TooMany(f"you have {len(own)} games open, the most for one visitor; please close a tab")
        elif len(rooms) >= limits.rooms and not (self._put_one_away(own, 0) or self._take_place(visitor)):
            raise Unavailable("the arcade is full just now")

    def _take_place(self, visitor: str) -> bool:
        """Puts away an empty room, or else one of an address that has more than its share."""
        clients, limits, rooms = self._services.clients, self._services.config.limits, self._rooms.values()
        left = [room for room in rooms if not clients.is_active(room.host) or _is_idle(room, KEPT_SECONDS)]
        if self._put_one_away(left, _FRESH_SECONDS):
            return True
        room = clients.place_to_take(visitor, {room: room.host for room in rooms}, limits.rooms_assured)
        if room:
            self._put_away(room)
            for viewer in room.viewers:
                viewer.client.hang_up()  # Its page comes back when there is space.
        return room is not None

    def _put_one_away(self, rooms: list[Room], idle_seconds: float) -> bool:
        idle = [room for room in rooms if _is_idle(room, idle_seconds)]
        if idle:
            self._put_away(min(idle, key=lambda room: room.last_seen))
        return bool(idle)

    def _put_away(self, room: Room) -> None:
        room.close()
        del self._rooms[room.id]

    def _send_away(self, room: Room) -> None:
        """Puts a room away, and has its pages connect again, to whichever server then has it."""
        self._put_away(room)
        for viewer in room.viewers:
            viewer.client.emit("moved", {})

    def _give_up_lost(self) -> None:
        for room in list(self._rooms.values()):
            if any(self._leases.claim(name).is_lost for name in _leases_of(room)):
                self._send_away(room)

    def _leases_in_use(self) -> set[str]:
        return {name for room in self._rooms.values() for name in _leases_of(room)}

    def _release_idle_leases(self) -> None:
        since = monotonic() - _LEASE_IDLE_SECONDS
        idle = {name for name, lease in self._leases.held.items() if lease.used < since}
        own = {name for name in idle if name.startswith((ROOM_LEASE, GAME_LEASE))}
        self._library.writer.release(own - self._leases_in_use())

    def _sweep(self) -> None:
        with suppress(Unavailable):
            self._library.forget_old_rooms()
        while not self._closed:
            for room in list(self._rooms.values()):
                if _is_idle(room, self._services.config.limits.idle_seconds):
                    self._put_away(room)
            self._release_idle_leases()
            runtime.sleep(_SWEEP_SECONDS)

    def _announce(self) -> None:
        for room in self._rooms.values():
            room.announce()

    def _renew_agents(self) -> None:
        for room in list(self._rooms.values()):
            room.renew_agents()


def _players_of(record: Record) -> list[str]:
    return [person for person in (record.visitor, record.guest) if person]


def _is_theirs(room: SavedRoom, record: Record) -> bool:
    return [member.visitor for member in room.setup.members] == _players_of(record)


def _leases_of(room: Room) -> list[str]:
    recordings = [room.board_of(member.visitor).recording for member in room.members] + [room.board.recording]
    return [ROOM_LEASE + room.id, *(GAME_LEASE + each.record.id for each in recordings if not each.read_only)]


def _is_idle(room: Room, seconds: float) -> bool:
    return not room.viewers and monotonic() - room.last_seen >= seconds
