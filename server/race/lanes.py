"""One board of a race. When a game ends or stalls it starts again, and the best run counts."""

from collections import deque
from collections.abc import Mapping
from time import monotonic
from typing import Any, NamedTuple

from ai.player import is_stalled
from games.chance import wrapped_seed
from games.driver import View
from games.errors import InputError
from games.game import Game, Settings
from games.match import PERSON, advance, opening
from server import runtime
from server.agents.remote import AgentFailed, RemoteAgent
from server.quick_json import encode
from server.rooms.clocks import PersonClock
from server.rooms.timeline import Timeline
from server.scene import Move, scene_of

_SECONDS_AHEAD = 0.5
"""Agents think this far ahead of what is shown, so that one slow reply does not make every lane stutter."""
_BATCH_SECONDS = 0.1
_MOURNING_SECONDS = 0.7
"""A key that was meant for the game just lost must not start the next."""


class Course(NamedTuple):
    """What every lane shares. Each lane's second run has the same seed too, and so on."""

    game: Game
    settings: Settings
    seed: int

    def seed_of(self, run: int) -> int:
        return wrapped_seed(self.seed + run - 1)

    def start_of(self, run: int) -> Any:
        return opening(self.game.rules, self.seed_of(run), **self.settings)


class Step(NamedTuple):
    run: int
    move: Move
    after: Any
    views: list[View]


class Lane:
    def __init__(self, course: Course, name: str) -> None:
        self.name = name
        self.moves = 0
        self.best = 0
        self.fault: str | None = None
        self._course = course
        self._rules = course.game.rules
        self._run = 1
        self._state = course.start_of(1)
        self._last: Move | None = None
        self._view = course.game.driver(self._rules).view(self._state)
        self._best_at = 0
        self._pace = 0.0
        self._encoded: str | None = None

    @property
    def merit(self) -> tuple[int, int]:
        """Of two equal scores, the one that took fewer moves is better."""
        return self.best, -self._best_at

    def encoded(self) -> str:
        if self._encoded is None:
            scene = scene_of(
                self._course.game, self._state, self._state.moves, self._last, self._view, self._pace
            )
            figures = {"run": self._run, "best": self.best, "used": self.moves, "fault": self.fault}
            self._encoded = encode(scene | figures)
        return self._encoded

    def _show(self, view: View) -> None:
        if view != self._view:
            self._view, self._encoded = view, None

    def _land(self, move: Move, after: Any) -> None:
        self._last, self._state, self._encoded = move, after, None
        self.moves += 1
        if (score := self._rules.score(after)) > self.best:
            self.best, self._best_at = score, self.moves


class AgentLane(Lane):
    def __init__(
        self, course: Course, agent: RemoteAgent, moves_per_second: float, ready: runtime.Alarm
    ) -> None:
        """`ready` rings when a step has been thought of, or the agent has failed."""
        super().__init__(course, agent.chosen.spec)
        self.steps: deque[Step] = deque()
        self._agent = agent
        self._ahead = max(2, round(moves_per_second * _SECONDS_AHEAD))
        self._batch = max(1, round(moves_per_second * _BATCH_SECONDS))
        self._ready, self._taken = ready, runtime.Alarm()
        self._closed = False
        runtime.spawn(self._think)

    def rehearse(self, fraction: float) -> None:
        """Shows the coming move that far along its keys."""
        step = self.steps[0]
        if step.views and step.run == self._run:
            self._show(step.views[min(int(fraction * len(step.views)), len(step.views) - 1)])

    def take_step(self, pace: float) -> None:
        step = self.steps.popleft()
        self._run, self._pace = step.run, pace
        self._land(step.move, step.after)
        self._show(self._course.game.driver(self._rules).view(step.after))
        self._taken.ring()

    def close(self) -> None:
        self._closed = True
        self._agent.close()
        self._taken.ring()

    def _think(self) -> None:
        run, state, follows = 1, self._state, False
        try:
            while not self._closed:
                if len(self.steps) >= self._ahead:
                    self._taken.wait()
                    continue
                if self._rules.outcome(state) or is_stalled(self._rules, state):
                    run, state, follows = run + 1, self._course.start_of(run + 1), False
                seed = self._course.seed_of(run)
                for sent in self._agent.play(
                    state, game_seed=seed, moves=self._batch, follows=follows
                ).actions:
                    action = self._rules.legal_action(state, sent)
                    views = self._course.game.driver(self._rules).perform(state, action, shown=True).views
                    before, state = state, advance(self._rules, state, action, seed)
                    self.steps.append(Step(run, Move(before, action), state, views))
                follows = True
                self._ready.ring()
        except (AgentFailed, InputError) as error:
            if not self._closed:
                self.fault, self._encoded = str(error), None
                self.steps.clear()
                self._ready.ring()


class PersonLane(Lane):
    def __init__(self, course: Course, handling: Mapping[str, Any], budget: float) -> None:
        super().__init__(course, PERSON)
        self._handling = handling
        self._budget = budget
        self._clock = PersonClock()
        self._timeline = self._new_timeline()

    def key(self, key: str, down: bool) -> None:
        self.tick()
        if self.moves >= self._budget:
            return
        if self._timeline.outcome:
            if not down or monotonic() - self._timeline.arrived < _MOURNING_SECONDS:
                return
            self._run += 1
            self._timeline = self._new_timeline()
            self._state, self._last, self._encoded = self._timeline.state, None, None
        self._play(self._timeline.driver.key(self._state, key, down))

    def let_go(self) -> None:
        """Keys that were held, and time that passed, while the race stood still do not count."""
        self._timeline.driver.release_keys()
        self._clock.stop()

    def due_in(self) -> float | None:
        if self.moves >= self._budget or self._timeline.outcome:
            return None
        return self._timeline.driver.due_in(self._state)

    def tick(self) -> None:
        if self.due_in() is None:
            self._clock.stop()
        else:
            self._play(self._clock.catch_up(self._timeline, monotonic()))

    def _play(self, action: Any) -> None:
        if action is not None:
            self._timeline.play(action, PERSON)
            self._land(Move(self._state, action), self._timeline.state)
            self._pace = self.due_in() or self._timeline.driver.pace(self._state)
        self._show(self._timeline.driver.view(self._state))

    def _new_timeline(self) -> Timeline:
        timeline = Timeline.begin(self._course.game, self._course.settings, self._course.seed_of(self._run))
        timeline.configure(self._handling)
        return timeline
