"""A room: a live game, the people who hold its seats, and the pages that play or watch it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from games.engine import events
from games.engine.analysis import untimed
from games.engine.credit import Kind
from games.engine.live_game import LiveGame, Request
from games.engine.snapshot import Snapshot, restore
from games.errors import InputError
from games.registry import find_game
from server import runtime
from server.agents.remote import RemoteAgent
from server.live.frames import Client
from server.live.new_game import Start, arrange_seats
from server.live.recording import Recording
from server.live.restrictions import check_command
from server.live.room_view import describe_room
from server.live.runner import Runner, now
from server.live.tally import credits_so_far, result_of
from server.services import Services
from server.storage import lists
from server.storage.record import Member, RoomSetup, SavedGame, SavedRoom

_COMMIT_WAIT_SECONDS = 1
"""The longest that a game's last frame waits for the game to be safe on disk."""
_MAX_RESULTS = 1000
_TIMELINE_COMMANDS = (events.Seek, events.StepBack, events.StepForward)


class Board(NamedTuple):
    """A game that is being run and recorded."""

    runner: Runner
    recording: Recording


class Rematch(NamedTuple):
    """One friend's offer to begin again."""

    by: str
    start: Start


@dataclass(eq=False)
class Viewer:
    """One page in a room."""

    client: Client
    person: str | None
    """The member whom it acts for. A spectator has none."""
    sees_output: bool
    """Whether it may be shown what a user's agent prints."""
    explain: bool = True
    input: int = 0
    """The number of its last input that was applied."""
    told: object = None
    """The room, as it was last described to this page."""


class Room:
    def __init__(self, services: Services, saved: SavedRoom, game: SavedGame, recording: Recording) -> None:
        self.id, self.invite = saved.id, saved.invite
        self.game = find_game(game.match.rules.name)
        self.is_analysis = game.record.origin == "analysis"
        self.services = services
        self.members, self.seat, self.results = saved.setup.members, saved.setup.seat, saved.setup.results
        self.rematch: Rematch | None = None
        self.viewers: list[Viewer] = []
        self.nicknames: dict[str, str] = {}
        self.best: dict[str, dict[Kind, int]] = {}
        """Each member's best scores with these settings."""
        self.best_run: lists.BestRun | None = None
        """In a game against the clock, the one that the host's splits are shown against."""
        self.last_seen = monotonic()
        self._own_boards: dict[str, Board] = {}
        """After a game between friends, the copy on which each looks back alone."""
        self._commit: runtime.Alarm | None = None
        """Set while pages wait for a finished game to be stored."""
        self._announced: object = None
        self._begin(game, saved.setup.snapshot, recording)

    @property
    def live(self) -> LiveGame:
        return self.board.runner.live

    @property
    def host(self) -> str:
        return self.members[0].visitor

    @property
    def guest(self) -> str | None:
        return self.members[1].visitor if len(self.members) > 1 else None

    def member(self, visitor: str) -> Member | None:
        return next((member for member in self.members if member.visitor == visitor), None)

    def seat_of(self, person: str | None) -> int:
        """Returns a member's own seat, or for a spectator the host's."""
        return self.seat if person in (None, self.host) else 1 - self.seat

    def board_of(self, person: str | None) -> Board:
        return self._own_boards.get(person or "", self.board)

    def present(self) -> set[str]:
        return {viewer.person for viewer in self.viewers if viewer.person}

    def join(self, viewer: Viewer) -> None:
        """A second page of one member takes the seat, and the first goes on as a spectator."""
        for earlier in self.viewers:
            if viewer.person and earlier.person == viewer.person:
                earlier.person = None
                earlier.client.emit("displaced", {})
                self.attend()
        if viewer.person and self.live.other:  # The game may be running, by the clock of their last page.
            self.board.runner.send(events.Clock(viewer.person))
        self.viewers.append(viewer)
        self.attend()
        runtime.spawn(self._look_up_people)

    def leave(self, viewer: Viewer) -> None:
        self.last_seen = monotonic()
        self.viewers.remove(viewer)
        self.attend()

    def attend(self) -> None:
        """Tells the game who is here: nothing moves without a player, and no thought is worked out unseen."""
        self._announced, present = None, self.present()
        for person, board in self._own_boards.items():
            board.runner.attend(person in present, explain=True)
        # In an empty room an agent thinks only one move ahead, which whoever comes next will want to see.
        explain = any(viewer.explain for viewer in self.viewers) or not self.viewers
        self.board.runner.attend(bool(present), explain)
        self._publish()

    def command(self, command: events.Command, stamp: int | None = None) -> None:
        """Raises InputError."""
        person, record = command.by, self.board.recording.record
        check_command(self.board.recording, self.live, command)
        looks_back = isinstance(command, _TIMELINE_COMMANDS) and record.finished
        if looks_back and self.live.between_friends and person not in self._own_boards:
            seats = tuple(replace(seat, person=person, ai=False) for seat in self.live.seats)
            if self.live.other:  # One pair of hands cannot play both.
                own = self.seat_of(person)
                seats = arrange_seats(seats[own], own, self.game.opponent)
            game = SavedGame(record, self.live.match)
            recording = Recording(self.services.library.writer, game, is_stored=True, read_only=True)
            self._own_boards[person] = self._open_board(game, Snapshot(seats, game.match.line_id), recording)
            self.attend()
        if not isinstance(command, events.Key):
            self._announced = None
        self.board_of(person).runner.send(command, stamp)

    def restart(self, game: SavedGame, seat: int) -> None:
        """Begins a new game. The last one stays in History, unless no move was made in it."""
        assert game.snapshot
        snapshot = replace(game.snapshot, speed=self.live.speed, preferences=self.live.preferences)
        if game.record.settings != self.board.recording.record.settings or self.live.stopwatch:
            runtime.spawn(self._look_up_people)  # For the best scores, once the new game has begun.
        self.board.recording.discard_if_empty()
        self.close()
        self.seat, self.rematch = seat, None
        self._begin(game, snapshot, Recording(self.services.library.writer, game, is_stored=False))

    def renew_agents(self) -> None:
        for board in (self.board, *self._own_boards.values()):
            board.runner.renew_agents(lambda agent: self.services.catalogue.has_changed(agent.chosen))

    def announce(self) -> None:
        """Saves the room and tells each page, after a change that its game may know nothing of."""
        self._announced = None
        self._save()
        self._publish()

    def close(self) -> None:
        self.board.runner.close()
        while self._own_boards:
            self._own_boards.popitem()[1].runner.close()

    def on_step(self, runner: Runner, effects: Sequence[events.Effect]) -> None:
        person = next((who for who, board in self._own_boards.items() if board.runner is runner), None)
        recording, owner = self.board_of(person).recording, person or self.host
        if recording.read_only and recording.has_changed(runner.live):
            recording.copy_for(owner, self.seat_of(owner))
            if runner.live.previous is not None and not self.is_analysis:
                # History shows the main line, which should be their own.
                runner.send(events.MakeMainLine(owner, runner.live.match.line_id))
        if person:
            recording.save(runner.live)
            return
        has_ended = any(isinstance(effect, events.Finished) for effect in effects)
        if has_ended:
            self._count_result()
        self._save(has_ended)
        if has_ended:
            self._commit = runtime.Alarm()
            runtime.spawn(self._publish_once_stored, self._commit)

    def on_frame(self, runner: Runner) -> None:
        self._publish()

    def on_print(self, runner: Runner, request: Request, text: str) -> None:
        """What an agent prints is for the person who chose it, if they may see it."""
        message = {"index": runner.live.match.index, "agent": request.agent, "text": text}
        for viewer in self.viewers:
            chose_it = viewer.person and runner.live.seats[request.seat].person in (None, viewer.person)
            is_theirs = chose_it and self.board_of(viewer.person).runner is runner
            if is_theirs and viewer.sees_output and not viewer.client.is_backed_up:
                viewer.client.emit("printed", message)

    def _begin(self, game: SavedGame, snapshot: Snapshot, recording: Recording) -> None:
        self.board = self._open_board(game, snapshot, recording)
        self._save(has_ended=self.game.rules.outcome(game.match.line.end) is not None)
        self.attend()

    def _open_board(self, game: SavedGame, snapshot: Snapshot, recording: Recording) -> Board:
        catalogue = self.services.catalogue

        def open_agent(spec: str, seed: int) -> RemoteAgent:
            return RemoteAgent(catalogue, catalogue.choose(self.game.name, spec), seed, stand_in=True)

        live = restore(untimed(self.game) if self.is_analysis else self.game, game.match, snapshot, now())
        live = replace(live, max_agent_moves=self.services.config.limits.game_moves, explain=True)
        if game.record.origin == "puzzle":
            live = replace(live, hold_at=1)
        return Board(Runner(live, open_agent, self), recording)

    def _save(self, has_ended: bool = False) -> None:
        recording, live, seat = self.board.recording, self.live, self.seat
        has_ended |= self.is_analysis and live.match.line.length > 0  # Its seed is no secret.
        snapshot = recording.save(live, has_ended=has_ended, visitor=self.host, guest=self.guest, seat=seat)
        setup = RoomSetup(self.members, seat, self.results, snapshot)
        self.services.library.writer.save_room(SavedRoom(self.id, recording.record.id, self.invite, setup))

    def _count_result(self) -> None:
        credits, outcome = credits_so_far(self.live), self.game.rules.outcome(self.live.match.line.end)
        if outcome and len(credits) > 1 and not any("rewind" in credit.help for credit in credits):
            self.results = (*self.results, result_of(credits, outcome))[-_MAX_RESULTS:]

    def _publish_once_stored(self, commit: runtime.Alarm) -> None:
        game_id = self.board.recording.record.id

        def store() -> None:
            self.services.library.writer.flush(game_id)
            self._look_up_people()
            commit.ring()

        runtime.spawn(store)
        commit.wait(_COMMIT_WAIT_SECONDS)
        if self._commit is commit:
            self._commit = self._announced = None
            self._publish()

    def _look_up_people(self) -> None:
        """Reads the nicknames and the best scores that the room shows."""
        record, members = self.board.recording.record, [member.visitor for member in self.members]
        people = {*members, *(run.mover.person for run in self.live.match.line.runs)}

        def read(
            connection: Connection,
        ) -> tuple[dict[str, str], dict[str, dict[Kind, int]], lists.BestRun | None]:
            best = {each: lists.best_scores(connection, each, self.game.name, record) for each in members}
            return (
                lists.nicknames(connection, people),
                best,
                lists.best_run(connection, self.host, self.game.name, record),
            )

        with suppress(InputError):  # The game goes on without its database.
            self.nicknames, self.best, self.best_run = self.services.database.browse(read)
        self._announced = None
        self._publish()

    def _publish(self) -> None:
        if self._commit:
            return
        # Describing the room costs far more than a frame, so it is done only when one of these has changed.
        lives = [board.runner.live for board in (self.board, *self._own_boards.values())]
        key = [(each.seats, each.notice, each.match.line_id, each.match.line.runs) for each in lives]
        has_changed, self._announced = key != self._announced, key
        for viewer in self.viewers:
            if has_changed and (room := describe_room(self, viewer)) != viewer.told:
                viewer.told = room
                viewer.client.emit("room", room)
            runner = self.board_of(viewer.person).runner
            thought = runner.scene.thought(runner.live, viewer.person)
            viewer.client.frames.show(
                {**runner.frame, "input": viewer.input},
                {"position": runner.scene.position, "thought": thought},
            )
