"""A room: a live game, the people who hold its seats, and the pages that play or watch it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from games.engine import events
from games.engine.credit import Kind, credit_of
from games.engine.live_game import LiveGame, Request
from games.engine.snapshot import Snapshot, restore, take_snapshot
from games.errors import InputError
from games.registry import find_game
from server import runtime
from server.agents.remote import RemoteAgent
from server.live.frames import Client, Fields, FrameStream
from server.live.recording import Recording
from server.live.room_view import describe_room
from server.live.runner import Runner, now
from server.live.tally import Result, result_of
from server.services import Services
from server.storage import lists
from server.storage.record import Member, RoomSetup, SavedGame, SavedRoom, new_id

_COMMIT_WAIT_SECONDS = 1
"""The longest that a game's last frame waits for the game to be safe on disk."""
_MAX_RESULTS = 1000
_LOOKING_ALONE = (events.Seek, events.StepBack, events.StepForward, events.Pause, events.Hint)


class Board(NamedTuple):
    """A game that is being run and recorded."""

    runner: Runner
    recording: Recording


class Rematch(NamedTuple):
    """One friend's offer to begin again."""

    by: str
    game: SavedGame


@dataclass(eq=False)
class Viewer:
    """One page in a room."""

    client: Client
    frames: FrameStream
    member: Member | None
    """None for a spectator."""
    explain: bool = True
    input: int = 0
    """The number of its last input that was applied."""
    told: Fields | None = None

    @property
    def person(self) -> str | None:
        return self.member and self.member.visitor


class Room:
    def __init__(self, services: Services, saved: SavedRoom, game: SavedGame, recording: Recording) -> None:
        self.id, self.invite = saved.id, saved.invite
        self.game = find_game(game.match.rules.name)
        self.services = services
        self.members, self.seat = saved.setup.members, saved.setup.seat
        self.results: tuple[Result, ...] = saved.setup.results
        self.rematch: Rematch | None = None
        self.viewers: dict[Client, Viewer] = {}
        self.nicknames: dict[str, str] = {}
        self.best: dict[str, dict[Kind, int]] = {}
        """Each member's best scores with these settings."""
        self.last_seen = monotonic()
        self._own_boards: dict[str, Board] = {}
        """After a game between friends, the copy on which each looks back alone."""
        self._committing: object = None
        self._announced: object = None
        self._begin(game, saved.setup.snapshot, recording)

    @property
    def live(self) -> LiveGame:
        return self.board.runner.live

    @property
    def host(self) -> str:
        return self.members[0].visitor

    def seat_of(self, person: str | None) -> int:
        """Returns a member's own seat, or for a spectator the host's."""
        return self.seat if person in (None, self.host) else 1 - self.seat

    def board_of(self, person: str | None) -> Board:
        return self._own_boards.get(person or "", self.board)

    def present(self) -> set[str]:
        return {viewer.person for viewer in self.viewers.values() if viewer.person}

    def join(self, client: Client, member: Member | None) -> None:
        """A second page of one member takes the seat, and the first goes on as a spectator."""
        for earlier in [viewer for viewer in self.viewers.values() if member and viewer.member == member]:
            earlier.member = None
            earlier.client.emit("displaced", {})
            self._attend()
        self.viewers[client] = Viewer(client, FrameStream(client), member)
        self._attend()
        if member:
            runtime.spawn(self._look_up_members)

    def leave(self, client: Client) -> None:
        self.last_seen = monotonic()
        if self.viewers.pop(client, None):
            self._attend()

    def command(self, command: events.Command) -> None:
        """Raises InputError."""
        person, record = command.by, self.board.recording.record
        is_first_look = self.live.between_friends and record.finished and person not in self._own_boards
        if is_first_look and isinstance(command, _LOOKING_ALONE):
            seats = tuple(replace(seat, person=person, ai=False) for seat in self.live.seats)
            game = SavedGame(record, self.live.match)
            recording = Recording(self.services.library.writer, game, is_stored=True, read_only=True)
            self._own_boards[person] = self._open_board(game, Snapshot(seats, game.match.line_id), recording)
            self._own_boards[person].runner.send(events.Watch(explain=True))
        self.board_of(person).runner.send(command)

    def restart(self, game: SavedGame, seat: int) -> None:
        """Begins a new game. The last one stays in History, unless no move was made in it."""
        assert game.snapshot
        snapshot = replace(game.snapshot, speed=self.live.speed, preferences=self.live.preferences)
        self.board.recording.discard_if_empty()
        self.close()
        self.seat, self.rematch = seat, None
        self._begin(game, snapshot, Recording(self.services.library.writer, game, is_stored=False))
        runtime.spawn(self._look_up_members)
        self._attend()

    def renew_agents(self) -> None:
        for board in (self.board, *self._own_boards.values()):
            board.runner.renew_agents(lambda agent: self.services.catalogue.has_changed(agent.chosen))

    def publish(self) -> None:
        """Tells each page what has changed, in the room and then in its frame."""
        self._announced = None
        self.save()
        self._publish()

    def save(self, has_ended: bool = False) -> None:
        guest = self.members[1].visitor if len(self.members) > 1 else None
        self.board.recording.save(self.live, has_ended=has_ended, visitor=self.host, guest=guest, seat=self.seat)
        setup = RoomSetup(self.members, self.seat, self.results, take_snapshot(self.live))
        self.services.library.writer.save_room(SavedRoom(self.id, self.board.recording.record.id, self.invite, setup))

    def close(self) -> None:
        self.board.runner.close()
        while self._own_boards:
            self._own_boards.popitem()[1].runner.close()

    def on_step(self, runner: Runner, effects: Sequence[events.Effect]) -> None:
        person = next((who for who, board in self._own_boards.items() if board.runner is runner), self.host)
        recording = self.board.recording if runner is self.board.runner else self._own_boards[person].recording
        if recording.read_only and recording.has_changed(runner.live):
            recording.copy_for(person, self.seat_of(person))
            runner.send(events.MakeMainLine(person, runner.live.match.line_id))  # For History to show.
        ended = [effect.line for effect in effects if isinstance(effect, events.Finished)]
        if runner is not self.board.runner:
            recording.save(runner.live)
            return
        for line_id in ended:
            self._count(line_id)
        self.save(has_ended=bool(ended))
        if ended:
            self._publish_once_committed()

    def on_frame(self, runner: Runner) -> None:
        self._publish()

    def on_print(self, runner: Runner, request: Request, text: str) -> None:
        """What an agent prints is for the person who chose it."""
        message = {"index": runner.live.match.index, "agent": request.agent, "text": text}
        for viewer in list(self.viewers.values()):
            chose_it = viewer.person and runner.live.seats[request.seat].person in (None, viewer.person)
            if chose_it and self.board_of(viewer.person).runner is runner and not viewer.client.is_backed_up:
                viewer.client.emit("printed", message)

    def _begin(self, game: SavedGame, snapshot: Snapshot, recording: Recording) -> None:
        self.board = self._open_board(game, snapshot, recording)
        self.board.runner.live, _ = self.board.runner.live, None
        self.board.runner.send(events.Attend(present=bool(self.present())))
        self.save(has_ended=self.game.rules.outcome(game.match.line.end) is not None)

    def _open_board(self, game: SavedGame, snapshot: Snapshot, recording: Recording) -> Board:
        catalogue = self.services.catalogue

        def open_agent(spec: str, seed: int) -> RemoteAgent:
            return RemoteAgent(catalogue, catalogue.choose(self.game.name, spec), seed, stand_in=True)

        live = restore(self.game, game.match, snapshot, now())
        live = replace(live, max_agent_moves=self.services.config.limits.game_moves)
        return Board(Runner(live, open_agent, self), recording)

    def _attend(self) -> None:
        """Nothing moves while no player is here, and nobody's thinking is worked out unseen."""
        self._announced = None
        present = self.present()
        for person, board in self._own_boards.items():
            board.runner.send(events.Attend(person in present))
        self.board.runner.send(events.Watch(any(viewer.explain for viewer in self.viewers.values())))
        self.board.runner.send(events.Attend(bool(present)))
        self._publish()

    def set_explain(self, viewer: Viewer, on: bool) -> None:
        viewer.explain = on
        self.board.runner.send(events.Watch(any(each.explain for each in self.viewers.values())))

    def _count(self, line_id: int) -> None:
        rules, line = self.game.rules, self.live.match.lines[line_id]
        credits = [credit_of(line, seat) for seat in range(len(rules.seats))]
        outcome = rules.outcome(line.end)
        if outcome and len(credits) > 1 and not any("rewind" in credit.help for credit in credits):
            self.results = (*self.results, result_of(credits, outcome))[-_MAX_RESULTS:]

    def _publish_once_committed(self) -> None:
        def release(wait: object) -> None:
            wait()  # type: ignore[operator]
            if self._committing is turn:
                self._committing = self._announced = None
                self._publish()

        def commit() -> None:
            self.services.library.writer.flush()
            self._look_up_members()

        turn = self._committing = object()
        runtime.spawn(release, commit)
        runtime.spawn(release, lambda: runtime.sleep(_COMMIT_WAIT_SECONDS))

    def _look_up_members(self) -> None:
        """Reads the nicknames and the best scores that the room shows."""
        record, match, visitors = self.board.recording.record, self.live.match, [each.visitor for each in self.members]
        people = {*visitors, *(run.mover.person for line in match.lines.values() for run in line.runs)}
        with suppress(InputError):
            self.nicknames, self.best = self.services.database.browse(
                lambda connection: (
                    lists.nicknames(connection, people),
                    {each: lists.best_scores(connection, each, self.game.name, record) for each in visitors},
                )
            )
        self._announced = None
        self._publish()

    def _publish(self) -> None:
        if self._committing:
            return
        # Describing the room costs far more than a frame, so it is done only when one of these has changed.
        lives = [board.runner.live for board in (self.board, *self._own_boards.values())]
        key = [(live.seats, live.speed, live.notice, live.match.line_id, live.match.line.runs) for live in lives]
        announce, self._announced = key != self._announced, key
        for viewer in list(self.viewers.values()):
            if announce and (room := describe_room(self, viewer.person)) != viewer.told:
                viewer.told = room
                viewer.client.emit("room", room)
            runner = self.board_of(viewer.person).runner
            large = {"position": runner.scene.position, "thought": runner.scene.thought(runner.live, viewer.person)}
            viewer.frames.show({**runner.frame, "input": viewer.input}, large)


__all__ = ["Board", "Rematch", "Room", "Viewer", "new_id"]
