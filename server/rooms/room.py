"""A room: one green thread that keeps a match moving, and the people who play or watch it."""

import time
from contextlib import suppress
from time import monotonic
from typing import Any

from games.errors import InputError
from server import runtime
from server.rooms.coach import Coach
from server.rooms.conductor import Conductor, Hooks, Pause, Speed
from server.rooms.screen import Screen
from server.rooms.seating import Member, Seating
from server.rooms.timeline import Timeline
from server.services import Services
from server.sockets.client import Client
from server.storage.lists import best_scores
from server.storage.record import Kind, new_id

_STAMP_SECONDS = 10
_STORING_SECONDS = 1
"""The longest that a game's last frame waits for the game to be safe on disk."""


class Room:
    def __init__(
        self, services: Services, timeline: Timeline, seating: Seating, key: str | None = None
    ) -> None:
        self.id = key or new_id()
        self.game = timeline.game
        self.services = services
        self.seating = seating
        self.screen = Screen()
        self.audience = self.screen.audience
        self.coach = Coach(services.catalogue, self.refresh)
        self.not_looking: set[Client] = set()
        self.notice: str | None = None
        self.last_seen = monotonic()
        self.closed = False
        self._alarm = runtime.Alarm()
        self._storing_until = 0.0
        self._unsaved = self._moved = False
        self._saved_index: int | None = None
        self._updated = 0.0
        self._best: dict[Kind, int] = {}
        self._table: str | None = None
        """The settings for which `_best` holds."""
        self._begin(timeline, speed=1)
        runtime.spawn(self._run)

    @property
    def running(self) -> bool:
        """Nothing moves in a room whose players have all left."""
        host, guest = self.seating.host, self.seating.guest
        return host.client is not None or (guest is not None and guest.client is not None)

    @property
    def attended(self) -> bool:
        return self.running

    def join(self, client: Client, member: Member | None) -> None:
        if member:
            earlier, member.client, self.screen.input = member.client, client, 0
            if earlier:
                self._step_away()
                earlier.emit("displaced", {})
        client.emit("room", self.describe(member))
        self.screen.show(self.conductor, monotonic())
        self.audience.add(client)
        if member:
            self.announce()
        else:
            self._tell_members()
        self.refresh()

    def leave(self, client: Client) -> None:
        self.audience.remove(client)
        self.not_looking.discard(client)
        self.last_seen = monotonic()
        if member := self.seating.member_of(client):
            member.client = None
            self._step_away()
            self.announce()
            self.refresh()
        else:
            self._tell_members()

    def restart(self, timeline: Timeline, swap_seats: bool) -> None:
        """Leaves the game in progress for good."""
        if self.timeline.record.finished is None:
            self.services.library.writer.drop_game(self.timeline.record)
        timeline.configure(self.timeline.preferences)
        self.conductor.close()
        self.coach.stop()
        self.notice = None
        if swap_seats:
            self.seating.swap_seats()
        for member in self.seating.members:
            member.wants_rematch = False
        self._begin(timeline, self.conductor.speed)

    def refresh(self) -> None:
        """Does what follows from a change, and shows it at once."""
        if not self.closed:
            self._alarm.move(self._advance(at_once=True))

    def announce(self) -> None:
        """Tells everyone of a change to the room itself."""
        self._unsaved = True
        self._kind = self.timeline.record.conduct.kind
        for_spectators = self.describe(None)
        for client in self.audience:
            member = self.seating.member_of(client)
            client.emit("room", self.describe(member) if member else for_spectators)

    def describe(self, member: Member | None) -> dict[str, Any]:
        seating, record = self.seating, self.timeline.record
        own = member or seating.host
        return {
            "id": self.id,
            "game": self.game.name,
            "role": "player" if member else "spectator",
            "seats": seating.seats_of(member) if member else [],
            "seat": own.seat,
            "settings": record.settings,
            "seed": record.seed if record.conduct.chosen_seed or record.finished else None,
            "realtime": self.game.driver.realtime,
            "ai": own.ai,
            "agent": own.agent,
            "opponent": seating.opponent,
            "invite": seating.invite if member and seating.lacks_friend else None,
            "friend_present": bool(seating.guest) and all(each.client for each in seating.members),
            "attended": self.attended,
            "speed": self.conductor.speed,
            "kind": record.conduct.kind,
            "best": self._best.get(record.conduct.kind, 0),
            "tally": {"wins": seating.wins, "draws": seating.draws} if seating.opponent else None,
            "rematch": [each.seat for each in seating.members if each.wants_rematch],
            "spectators": sum(not seating.member_of(client) for client in self.audience),
            "replay": record.id if record.finished else None,
            "notice": self.notice or self.services.library.writer.problem,
        }

    def save(self) -> None:
        """Hands whatever is new to the writer."""
        writer, record, seating = self.services.library.writer, self.timeline.record, self.seating
        index = self.timeline.index if self.timeline.wound_back else None
        self._unsaved |= index != self._saved_index
        if self._unsaved or self._moved:
            self._sign()
            self.timeline.save(writer)
        if self._unsaved or (self._moved and time.time() > self._updated + _STAMP_SECONDS):
            self._updated, self._saved_index = time.time(), index
            setup = {"seating": seating.to_json(), "speed": self.conductor.speed, "index": index}
            owner = {"visitor": seating.host.visitor, "invite": seating.invite}
            writer.save_room(
                {"id": self.id, "game_id": record.id, "setup": setup, "updated": self._updated, **owner}
            )
        self._unsaved = self._moved = False

    def close(self) -> None:
        self.closed = True
        self.conductor.close()
        self.coach.stop()
        self._alarm.ring()

    def _begin(self, timeline: Timeline, speed: Speed) -> None:
        hooks = Hooks(self._look_again, self._on_move, self._on_failure)
        self.timeline = timeline
        self.conductor = Conductor(self.services.catalogue, timeline, self.seating, hooks)
        self.conductor.speed = speed
        self._unsaved = True
        self._record, self._kind = timeline.record, timeline.record.conduct.kind
        self._sign()
        table = None if timeline.record.conduct.own_start else timeline.record.settings_key
        if table != self._table:
            self._table, self._best = table, {}
            self._find_best()

    def _sign(self) -> None:
        record, seating = self.timeline.record, self.seating
        if record.finished is None:
            record.visitor, record.guest = (
                seating.host.visitor,
                seating.guest.visitor if seating.guest else None,
            )
            record.seat, record.opponent = seating.host.seat, seating.opponent

    def _find_best(self) -> None:
        def find() -> None:
            with suppress(InputError):
                best = self.services.database.browse(lambda connection: best_scores(connection, record))
                if best and record.settings_key == self._table:
                    self._best = best
                    self._tell_members()

        record = self.timeline.record
        if self._table and record.visitor == self.seating.host.visitor:
            runtime.spawn(find)

    def _run(self) -> None:
        while not self.closed:
            self._alarm.wait(self._advance(at_once=False))

    def _look_again(self) -> None:
        if not self.closed:
            self._alarm.move(self._advance(at_once=False))

    def _advance(self, at_once: bool) -> float | None:
        """The seconds until there is more to do."""
        now = monotonic()
        wait = self._conduct(now) if self.running else None
        delay = 0 if at_once else self.screen.delay(self.conductor, now)
        if self._storing_until:
            delay = max(delay, self._storing_until - now)
        if delay:
            return delay if wait is None else min(wait, delay)
        self.screen.show(self.conductor, now)
        return wait

    def _conduct(self, now: float) -> float | None:
        explain = not self.not_looking or len(self.not_looking) < len(self.audience)
        try:
            wait = self.conductor.advance(now, explain)
            # After a move, what it does next decides when to show that move.
            return self.conductor.advance(now, explain) if wait == 0 and self.running else wait
        except Exception:
            runtime.log.exception("A room of %s failed", self.game.name)
            self._on_failure(self.conductor.seat, "the server failed; its terminal has the details")
            self.conductor.hold(Pause.ASKED)
            return None

    def _on_move(self) -> None:
        self._moved = True
        record = self.timeline.record
        if self.coach.busy:
            self.coach.stop()
        if self.timeline.outcome:
            self._finish()
        elif record is not self._record or record.conduct.kind != self._kind:
            self._record = record
            self.announce()

    def _finish(self) -> None:
        record, writer = self.timeline.record, self.services.library.writer
        assert self.timeline.outcome
        if self.seating.opponent and not record.conduct.rewound:
            self.seating.count(self.timeline.outcome)
        self._unsaved = True
        self.save()
        record.finished = time.time()
        if record.ranked:
            self._best[record.conduct.kind] = max(
                record.score, self._best.get(record.conduct.kind, record.score)
            )
        self._storing_until = monotonic() + _STORING_SECONDS

        def store() -> None:
            writer.flush()
            self._storing_until = 0
            self.announce()
            self.refresh()

        self.conductor.retire()
        runtime.spawn(store)

    def _on_failure(self, seat: int, reason: str) -> None:
        member = self.seating.member_at(seat)
        if member:
            member.ai = False
        self.conductor.change_hands(seat, gently=False)
        if self.conductor.automatic:
            self.conductor.hold(Pause.ASKED)
        self.notice = f"{reason}."
        self.announce()

    def _step_away(self) -> None:
        self.timeline.driver.release_keys()
        if self.game.driver.realtime and self.conductor.status(monotonic())[0] not in ("ready", "over"):
            self.conductor.hold(Pause.AUTOMATIC)

    def _tell_members(self) -> None:
        for member in self.seating.members:
            if member.client:
                member.client.emit("room", self.describe(member))
