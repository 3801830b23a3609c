"""Connects the default namespace's events to the rooms."""

from collections.abc import Callable
from hmac import compare_digest
from typing import Any, TypeVar

from socketio import Server

from ai.player import agent_seed
from games.engine import events
from games.engine.live_game import CHAMPION
from games.errors import InputError, Model
from server import runtime
from server.agents.remote import AgentFailed, RemoteAgent
from server.errors import Forbidden, NotFound
from server.jobs.review import review
from server.live import controls
from server.live.registry import RoomRegistry
from server.live.room import Room, Viewer
from server.rates import RateLimit
from server.services import Services
from server.web import analysis_events, messages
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
        self.room, self.viewer = room, Viewer(connection, member.visitor if member else None)
        self._reviewer: RemoteAgent | None = None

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
        self._stop_review()
        self.room.leave(self.viewer)

    def key(self, event: messages.Key) -> None:
        number = self.viewer.input if event.at is None and not event.down else event.seq
        self._input(events.Key(self.person, event.key, event.down), number, event.at)

    def clock(self, event: messages.Clock) -> None:
        self.room.board_of(self.person).runner.send(events.Event(), event.at)

    def act(self, event: messages.Act) -> None:
        self._input(events.Act(self.person, event.action), event.seq)

    def choose_agent(self, event: messages.Spec) -> None:
        person, chosen = self.person, self.room.services.catalogue.choose(self.room.game.name, event.spec)
        self.room.command(events.ChooseAgent(person, chosen.spec))

    def choose_opponent(self, event: messages.Spec) -> None:
        person, room = self.person, self.room
        controls.change_opponent(room, person, checked_opponent(room.services, room.game, event.spec))
        room.announce()

    def restart(self, event: messages.Restart) -> None:
        person, room = self.person, self.room
        start, seat = read_start(room.services, room.game, event)
        if event.settings is None and event.position is None:
            start = controls.next_start(room, event.seed, event.same_start)
        controls.restart(room, person, start, seat)
        self._stop_review()
        room.announce()

    def decline(self, _: Model) -> None:
        if self.person:
            self.room.rematch = None
            self.room.announce()

    def explain(self, event: messages.Toggle) -> None:
        self.viewer.explain = event.on
        self.room.attend()

    def review(self, _: Model) -> None:
        room, client = self.room, self.viewer.client
        runner, recording = room.board_of(self.person)
        if not recording.record.finished:
            raise InputError("a game can be reviewed once it is over")
        match, seat, catalogue = runner.live.match, room.seat_of(self.person), room.services.catalogue
        self._stop_review()
        chosen = catalogue.choose(room.game.name, CHAMPION)
        agent = self._reviewer = RemoteAgent(catalogue, chosen, agent_seed(match.seed))

        def work() -> None:
            try:
                verdict = review(agent, match, seat, lambda share: client.emit("review", {"progress": share}))
                report = {"progress": 1, **verdict}
            except AgentFailed as error:
                report = {"error": str(error)}
            if self._reviewer is agent:
                self._stop_review()
                client.emit("review", report)

        client.emit("review", {"progress": 0})
        runtime.spawn(work)

    def _stop_review(self) -> None:
        if self._reviewer:
            self._reviewer.close()
        self._reviewer = None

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
    namespace.on("review", Model, Page.review)
    namespace.on("share", Model, share)
    analysis_events.install(namespace, services)
