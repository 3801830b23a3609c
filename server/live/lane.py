"""One board of a race. When a game ends or stalls it starts again, and the best run counts."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from games.chance import wrapped_seed
from games.engine.events import Configure, Effect, Event, Key, Regulate
from games.engine.live_game import LiveGame, Over, Plan, Request, Seat
from games.engine.step import begin, step
from games.game import Game
from games.match import PERSON
from games.rules import Settings, is_stalled
from server.agents.remote import RemoteAgent
from server.live.new_game import Start, new_game
from server.live.recording import Recording
from server.live.runner import Runner, now
from server.services import Services
from server.storage.record import Record, SavedGame

_GAME_OVER_TICKS = 700
"""A key that was meant for the game just lost must not start the next."""


class Course(NamedTuple):
    """What every lane shares. Each lane's second run has the same seed too, and so on."""

    game: Game
    settings: Settings
    seed: int
    visitor: str
    handling: Mapping[str, object]


class Run(NamedTuple):
    record: Record
    live: LiveGame
    moves_before: int
    """Those that the lane's earlier runs used."""
    scored_at: int = 0
    """The lane's move at which the score last changed."""

    @property
    def merit(self) -> tuple[int, int]:
        """A run counts for the score that it has now. Of two equal scores, the sooner is better."""
        return self.live.match.rules.score(self.live.match.state), -self.scored_at


class Lane:
    def __init__(self, services: Services, course: Course, spec: str, on_change: Callable[[], None]) -> None:
        """`spec` names an agent, or is PERSON."""
        self.spec = spec
        self.fault: str | None = None
        self.ended_at: int | None = None
        """The tick at which its run ended, until the next begins."""
        self._services, self._course, self._on_change = services, course, on_change
        self._runs = 0
        self._best_earlier: Run | None = None
        self._record: str | None = None
        self._scene: Raw | None = None
        self._run: Run
        self._start_run(moves_before=0)

    @property
    def used(self) -> int:
        return self._run.moves_before + self._run.live.match.index

    @property
    def best(self) -> Run:
        earlier, run = self._best_earlier, self._run
        return earlier if earlier and (earlier.merit >= run.merit or not run.live.match.index) else run

    @property
    def has_move_ready(self) -> bool:
        return isinstance(self._run.live.next_move, Plan)

    def allow(self, moves: int | None, pace: int | None = None) -> None:
        """Lets the lane play until it has used that many moves. An agent takes `pace` ticks for each."""
        if self.ended_at and self.spec != PERSON and moves != self.used:
            self._next_run()
        live, hold_at = self._runner.live, None if moves is None else moves - self._run.moves_before
        if (live.pace, live.hold_at) != (pace, hold_at):
            self._runner.send(Regulate(pace, hold_at))

    def key(self, key: str, down: bool, stamp: int | None) -> None:
        live = self._runner.live
        if (
            down
            and self.ended_at
            and now() > self.ended_at + _GAME_OVER_TICKS
            and live.hold_at != live.match.index
        ):
            self._next_run()
            self.allow(live.hold_at and live.hold_at - live.match.index + self.used)
        self._runner.send(Key(self._course.visitor, key, down), stamp)

    def clock(self, stamp: int) -> None:
        self._runner.send(Event(), stamp)

    def attend(self, is_running: bool) -> None:
        self._runner.attend(is_running, explain=False)

    def finish(self) -> None:
        """Stops the lane, and puts its best run in History. Every run by a person is kept."""
        self._runner.close()
        if self.spec == PERSON:
            self._store(self._run)
        self._record, self._scene = self._store(self.best), None

    def scene(self) -> Raw:
        if self._scene is None:
            figures = {"run": self._runs, "best": self.best.merit[0], "used": self.used}
            self._scene = self._runner.encode_scene(**figures, fault=self.fault, record=self._record)
        return self._scene

    def on_step(self, runner: Runner, effects: Sequence[Effect]) -> None:
        live, score = runner.live, self._run.merit[0]
        self._run = self._run._replace(live=live)
        if self._run.merit[0] != score:
            self._run = self._run._replace(scored_at=self.used)
        if isinstance(live.phase, Over) or (live.notice and is_stalled(live.match.rules, live.match.state)):
            self.ended_at = self.ended_at or now()
        elif live.notice:
            self.fault = live.notice
        self._on_change()

    def on_frame(self, runner: Runner) -> None:
        self._scene = None
        self._on_change()

    def on_print(self, runner: Runner, request: Request, text: str) -> None:
        """A race has no place for it."""

    def _next_run(self) -> None:
        self._runner.close()
        if self.spec == PERSON:
            self._store(self._run)
        self._best_earlier, self.ended_at, self._scene = self.best, None, None
        self._start_run(self.used)

    def _start_run(self, moves_before: int) -> None:
        course, by_hand = self._course, self.spec == PERSON
        saved = new_game(course.game, Start(course.settings, wrapped_seed(course.seed + self._runs)), [])
        seat = Seat(course.visitor) if by_hand else Seat(None, self.spec, ai=True)
        live = begin(course.game, saved.match, [replace(seat, help=frozenset({"race"}))], now())
        if by_hand:
            live, _ = step(live, Configure(course.visitor, course.handling), now())
        self._runs += 1
        self._run = Run(replace(saved.record, origin="race"), live, moves_before, moves_before)
        self._runner = Runner(replace(live, hold_at=0), self._open_agent, self)

    def _open_agent(self, spec: str, seed: int) -> RemoteAgent:
        """A lane waits for its real agent, since a stand-in's moves would count for it."""
        catalogue = self._services.catalogue
        return RemoteAgent(catalogue, catalogue.choose(self._course.game.name, spec), seed)

    def _store(self, run: Run) -> str | None:
        live, visitor = run.live.with_seat(0, person=self._course.visitor, ai=False), self._course.visitor
        if not live.match.index:
            return None
        saved = SavedGame(run.record, live.match)
        recording = Recording(self._services.library.writer, saved, is_stored=False)
        recording.save(live, has_ended=isinstance(live.phase, Over), visitor=visitor)
        return run.record.id
