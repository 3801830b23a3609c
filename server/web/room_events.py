"""Connects the default namespace's events to the rooms."""

from collections.abc import Callable
from hmac import compare_digest
from typing import Any, TypeVar

from socketio import Server

from games.engine import events
from games.engine.live_game import CHAMPION
from games.errors import InputError, Model
from games.line import OPENING, PERSON
from server.errors import Forbidden, NotFound
from server.live import controls
from server.live.registry import RoomRegistry
from server.live.restrictions import BY_HAND
from server.live.room import Room, Viewer
from server.rates import RateLimit
from server.services import Services
from server.web import analysis_events, messages
from server.web.host import may_see_output
from server.web.rooms import checked_opponent, read_start
from server.web.sockets import Connection, Namespace

M = TypeVar("M", bound=Model)


class Page:
    """One socket in a room."""

    def __init__(self, room: Room, connection: Connection, token: object) -> None:
        holders = (each for each in room.members if compare_digest(each.token.encode(), str(token).encode()))
        member = next(holders, None)
        if token and not member:
            raise Forbidden("that token holds no seat in this room")
        if not member and room.board.recording.record.is_sealed:
            raise Forbidden("a daily game cannot be watched, since that would show the day's luck")
        sees_output = may_see_output(room.services, connection.environ)
        self.room, self.viewer = room, Viewer(connection, member.visitor if member else None, sees_output)

    @property
    def person(self) -> str:
        if self.viewer.person is None:
            raise Forbidden("you are only watching this game")
        if self.room.board.runner.closed:
            raise NotFound("this room has been closed")
        return self.viewer.person

    def join(self) -> None:
        self.room.join(self.viewer)

    def leave(self) -> None:
        self.room.leave(self.viewer)
        if self.viewer.person:  # Their next page may ask another server for this game.
            self.room.services.library.writer.share(self.room.board.recording.record.id)

    def key(self, event: messages.Key) -> None:
        number = self.viewer.input if event.at is None and not event.down else event.seq
        self._input(events.Key(self.person, event.key, event.down), number, event.at)

    def clock(self, event: messages.Clock) -> None:
        self.room.board_of(self.person).runner.send(events.Clock(self.person), event.at)

    def act(self, event: messages.Act) -> None:
        self._input(events.Act(self.person, event.action), event.seq)

    def choose_agent(self, event: messages.Spec) -> None:
        person, chosen = self.person, self.room.services.catalogue.choose(self.room.game.name, event.spec)
        self.room.command(events.ChooseAgent(person, chosen.spec))

    def choose_opponent(self, event: messages.Spec) -> None:
        person, room = self.person, self.room
        controls.change_opponent(room, person, checked_opponent(room.services, room.game, event.spec))
        room.announce()
        room.services.library.writer.share(room.board.recording.record.id)  # For its invitation.

    def restart(self, event: messages.Restart) -> None:
        person, room = self.person, self.room
        start, seat = read_start(room.services, room.game, event)
        if event.settings is None and event.position is None:
            start = controls.next_start(room, event.seed, event.same_start)
        controls.restart(room, person, start, seat)
        room.announce()

    def decline(self, _: Model) -> None:
        if self.person:
            self.room.rematch = None
            self.room.announce()

    def explain(self, event: messages.Toggle) -> None:
        self.viewer.explain = event.on
        self.room.attend()

    def thinking(self, _: Model) -> dict[str, str | None]:
        """Asks whoever made the next move about its position, or else the champion."""
        person, room = self.person, self.room
        runner, recording = room.board_of(person)
        match, missing = runner.live.match, None
        if not recording.record.finished or match.at_end:
            raise InputError("thinking is shown for a move of a game that is over")
        spec = match.line.run_at(match.index).mover.name
        try:
            room.services.catalogue.choose(room.game.name, spec)
        except InputError:
            spec, missing = CHAMPION, None if spec in (PERSON, OPENING) else spec
        room.command(events.Hint(person, spec))
        return {"missing": missing}

    def _input(self, command: events.Command, number: int, stamp: int | None = None) -> None:
        """The frame that shows an input names it, so its number goes in first."""
        earlier, self.viewer.input = self.viewer.input, number
        try:
            self.room.command(command, stamp)
        except InputError:
            self.viewer.input = earlier
            raise


def install(server: Server, services: Services, rooms: RoomRegistry) -> None:
    links = RateLimit("links", rate=5, burst=60)

    def admit(connection: Connection, auth: dict[str, Any]) -> Page:
        return Page(rooms.find(connection.query.get("room", "")), connection, auth.get("token"))

    def share(page: Page, _: Model) -> dict[str, str]:
        links.check(page.viewer.client.visitor)
        if page.room.board.recording.record.is_try:
            raise Forbidden(BY_HAND)
        match = page.room.board_of(page.viewer.person).runner.live.match
        return {"position": services.library.add_position(match.rules, match.state)}

    def on_command(event: str, model: type[M], command: Callable[..., events.Command]) -> None:
        """The model's fields are the command's."""
        namespace.on(event, model, lambda page, sent: page.room.command(command(page.person, **dict(sent))))

    namespace = Namespace(server, "/", services, admit, Page.join, Page.leave)
    on_command("release", Model, events.ReleaseKeys)
    on_command("configure", messages.Configure, events.Configure)
    on_command("switch", messages.Toggle, events.Switch)
    on_command("speed", messages.SetSpeed, events.SetSpeed)
    on_command("pause", messages.Toggle, events.Pause)
    on_command("seek", messages.Seek, events.Seek)
    on_command("back", Model, events.StepBack)
    on_command("step", Model, events.StepForward)
    on_command("hint", Model, events.Hint)
    on_command("main_line", messages.LineId, events.MakeMainLine)
    on_command("delete_line", messages.LineId, events.DeleteLine)
    namespace.on("key", messages.Key, Page.key)
    namespace.on("clock", messages.Clock, Page.clock)
    namespace.on("act", messages.Act, Page.act)
    namespace.on("agent", messages.Spec, Page.choose_agent)
    namespace.on("opponent", messages.Spec, Page.choose_opponent)
    namespace.on("restart", messages.Restart, Page.restart)
    namespace.on("decline", Model, Page.decline)
    namespace.on("explain", messages.Toggle, Page.explain)
    namespace.on("thinking", Model, Page.thinking)
    namespace.on("share", Model, share)
    analysis_events.install(namespace, services)
