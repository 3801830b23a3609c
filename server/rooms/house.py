"""All the rooms: it lets them in up to its capacity, saves them, puts idle ones away and revives them."""

from contextlib import suppress
from threading import Semaphore
from time import monotonic
from weakref import WeakValueDictionary

from games.errors import InputError
from games.registry import all_games
from server import runtime
from server.errors import NotFound, TooMany, Unavailable
from server.rooms.cabinet import Cabinet, cabinet_id
from server.rooms.conductor import Pause
from server.rooms.room import Room
from server.rooms.seating import Member, Seating
from server.rooms.timeline import Timeline
from server.services import Services

SAVE_SECONDS = 0.8
_FRESH_SECONDS = 1
"""A new room's player is still on the way, so others may not crowd it out."""


class House:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.cabinets = {cabinet_id(game): game for game in all_games() if game.cabinet is None}
        self._library = services.library
        self._rooms: dict[str, Room] = {}
        self._reviving: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()
        self._closed = False
        services.library.writer.listeners.append(self._announce)
        services.catalogue.listeners.append(self._reload_agents)
        runtime.spawn(self._keep)

    def open(self, timeline: Timeline, seating: Seating, key: str | None = None) -> Room:
        """Raises TooMany or Unavailable."""
        self._make_space(seating.host.visitor)
        room = Room(self.services, timeline, seating, key)
        self._rooms[room.id] = room
        return room

    def find(self, key: str) -> Room:
        """Raises NotFound, and whatever `open` does."""
        if key not in self._rooms:
            if key in self.cabinets:
                self._rooms[key] = Cabinet(self.services, self.cabinets[key])
            else:
                # A long game takes a while to load, and everyone who was in it comes back at once.
                lock = self._reviving.setdefault(key, runtime.new_lock())
                with lock:
                    if key not in self._rooms:
                        self._revive(key)
        room = self._rooms[key]
        room.last_seen = monotonic()
        return room

    def unfinished(self, visitor: str, game: str) -> Room | None:
        """This visitor's latest game under way that no tab has open; one played by hand before any other."""
        for room in list(self._rooms.values()):
            if room.seating.host.visitor == visitor:
                room.save()
        self._library.writer.flush()
        with suppress(InputError):  # A new game is better than none.
            for key in self._library.unfinished_rooms(visitor, game):
                if _is_resumable(room := self.find(key)):
                    return room
        return None

    def accept_invitation(self, code: str, visitor: str) -> tuple[Room, Member]:
        live = (room.id for room in self._rooms.values() if room.seating.invite == code)
        key = next(live, None) or self._library.room_inviting(code)
        room = self.find(key) if key else None
        if room is None or room.seating.invite != code:
            raise NotFound("this invitation is no longer open")
        seating = room.seating
        if seating.guest is None:
            seating.guest = Member(visitor, seat=1 - seating.host.seat)
            room.announce()
            room.refresh()
        elif seating.guest.visitor != visitor:
            raise NotFound("someone else has already taken this invitation")
        return room, seating.guest

    def close(self) -> None:
        self._closed = True
        for room in list(self._rooms.values()):
            self._put_away(room)
        self._library.writer.flush()

    def _revive(self, key: str) -> None:
        row = self._library.room(key)
        if row is None:
            raise NotFound("there is no such room; it may have been closed")
        timeline = Timeline.load(self._library.game(row["game_id"]))
        room = self.open(timeline, Seating.from_json(row["setup"]["seating"]), key)
        room.conductor.speed = row["setup"]["speed"]
        index = row["setup"]["index"]
        if index is not None and index <= timeline.length:
            room.conductor.seek(index)
        elif timeline.record.finished:
            room.conductor.hold(Pause.ASKED)
        elif timeline.driver.realtime and timeline.length:
            room.conductor.hold(Pause.AUTOMATIC)

    def _make_space(self, visitor: str) -> None:
        limits = self.services.config.limits
        rooms = [room for room in self._rooms.values() if room.id not in self.cabinets]
        mine = [room for room in rooms if room.seating.host.visitor == visitor]
        if len(mine) >= limits.rooms_per_visitor:
            if not self._put_one_away(mine, 0):
                raise TooMany(
                    f"you have {len(mine)} games open, the most for one visitor; please close a tab"
                )
        elif len(rooms) >= limits.rooms and not self._put_one_away(rooms, _FRESH_SECONDS):
            raise Unavailable("the arcade is full just now; please try again in a minute")

    def _put_one_away(self, rooms: list[Room], idle_seconds: float) -> bool:
        idle = [room for room in rooms if _is_idle(room, idle_seconds)]
        if idle:
            self._put_away(min(idle, key=lambda room: room.last_seen))
        return bool(idle)

    def _put_away(self, room: Room) -> None:
        room.save()
        room.close()
        del self._rooms[room.id]

    def _keep(self) -> None:
        with suppress(Unavailable):
            self._library.forget_old_rooms()
        while not self._closed:
            runtime.in_slices(map(self._tend, list(self._rooms.values())), urgent=True)
            self._library.writer.flush()
            runtime.sleep(SAVE_SECONDS)

    def _tend(self, room: Room) -> None:
        if room.closed:
            return
        if _is_idle(room, self.services.config.limits.idle_seconds):
            self._put_away(room)
        else:
            room.save()

    def _announce(self) -> None:
        for room in self._rooms.values():
            room.announce()

    def _reload_agents(self) -> None:
        for room in self._rooms.values():
            room.audience.emit("agents", {})
            for seat, pilot in list(room.conductor.pilots.items()):
                if pilot.agent and self.services.catalogue.has_changed(pilot.agent.chosen):
                    room.conductor.dismiss(seat)
                    room.refresh()


def _is_idle(room: Room, seconds: float) -> bool:
    return not len(room.audience) and monotonic() - room.last_seen >= seconds


def _is_resumable(room: Room) -> bool:
    timeline = room.timeline
    under_way = timeline.length > 0 and timeline.record.finished is None
    return under_way and not room.attended
