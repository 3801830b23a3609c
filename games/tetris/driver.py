"""Real-time Tetris: gravity, lock delay and auto-shift turn a person's keys into placements."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from pydantic import Field

from games.driver import Driver, Performance, View
from games.errors import Model, validated
from games.rules import Rules
from games.tetris.falling import Falling
from games.tetris.pieces import TURNS, poses_covering
from games.tetris.placements import routes
from games.tetris.reach import Keys, Reach
from games.tetris.rules import can_hold
from games.tetris.scoring import level_of, rows_per_second
from games.tetris.state import HOLD, Action, Placement, TetrisState

SIDES = ("left", "right")
DROP = "drop"
DROP_GUARD = 0.1
"""Seconds after a piece locks by itself in which a hard drop is taken as meant for that piece."""
_INSTANT = 1e-9
"""Timers that are this close to zero have run out: sums of floats do not land on it exactly."""


class Handling(Model):
    shift_delay: float = Field(default=167, ge=0, le=500)
    """Milliseconds before a held key repeats."""
    shift_repeat: float = Field(default=33, ge=0, le=200)
    soft_drop: float = Field(default=20, ge=2, le=100)
    """A multiple of gravity."""


class TetrisDriver(Driver[TetrisState, Action]):
    """The falling piece lives here and not in the state, so that a match is nothing but placements."""

    realtime = True
    keys = (*SIDES, "down", *TURNS, DROP, HOLD)
    timed_keys = (*SIDES, "down")

    def __init__(self, rules: Rules[TetrisState, Action]) -> None:
        super().__init__(rules)
        self._handling = Handling()
        self._falling: Falling | None = None
        self._shift_in: dict[str, float] = {}
        """Each held side, the newest last, with the seconds until it repeats."""
        self._soft = False
        self._guard = 0.0

    def configure(self, preferences: Mapping[str, Any]) -> None:
        self._handling = validated(Handling, preferences, "preferences")

    def release_keys(self) -> None:
        self._shift_in.clear()
        self._soft = False
        self._guard = 0.0

    def key(self, state: TetrisState, key: str, down: bool) -> Action | None:
        if key == "down":
            self._soft = down
        elif key in SIDES:
            self._shift_in.pop(key, None)
            if down:
                self._shift_in[key] = self._handling.shift_delay / 1000
        if (piece := self._in_play(state)) is None:
            return None
        if down and key == HOLD:
            return self._finish(HOLD) if can_hold(state) else None
        if down and (key == DROP or (key == "down" and state.rules == "research")):
            return self._finish(piece.placement()) if self._guard <= _INSTANT else None
        if down:
            piece.press(key)
        return self._settle(piece)

    def due_in(self, state: TetrisState) -> float | None:
        if (piece := self._in_play(state)) is None:
            return None
        waits = [wait for wait in (self._guard, *self._shift_in.values()) if wait > _INSTANT]
        if side := self._shifting(piece):
            waits.append(self._shift_in[side])
        if piece.rests:
            waits.append(piece.lock_in)
        elif state.rules == "guideline":
            waits.append((1 - piece.sunk) / self._gravity(state))
        return max(0.0, min(waits)) if waits else None

    def tick(self, state: TetrisState, seconds: float) -> Action | None:
        if (piece := self._in_play(state)) is None:
            return None
        self._guard = max(0.0, self._guard - seconds)
        for side, wait in self._shift_in.items():
            self._shift_in[side] = max(0.0, wait - seconds)
        if piece.rests:
            piece.lock_in -= seconds
        elif state.rules == "guideline":
            piece.sunk += seconds * self._gravity(state)
            while piece.sunk >= 1 - _INSTANT:
                piece.sunk -= 1
                piece.press("down", by_gravity=not self._soft)
        return self._settle(piece)

    def view(self, state: TetrisState) -> View:
        piece = self._in_play(state)
        return piece.view() if piece else {}

    def pace(self, state: TetrisState) -> float:
        return 0.4

    def situation(self, state: TetrisState) -> TetrisState:
        return state._replace(active=self._piece(state).pose) if state.rules == "guideline" else state

    def perform(self, state: TetrisState, action: Action, shown: bool) -> Performance:
        untouched = self._falling is None or self._falling.state != state
        if untouched and not shown:
            return Performance([], action)
        piece = replace(self._piece(state))
        if not isinstance(action, Placement):
            return Performance([piece.view() | {"keys": [HOLD], "pressed": 1}] if shown else [], action)

        strokes = _strokes(self._keys_to(piece, action))
        names = [key for key, _ in strokes] + [DROP]
        views = [piece.view()]
        for key, times in strokes:
            for _ in range(times):
                piece.press(key)
            views.append(piece.view())
        views = [view | {"keys": names, "pressed": count} for count, view in enumerate([*views, views[-1]])]
        # The rows and the turn that came before the agent's keys count too.
        from_spawn = self._piece(state).pose == state.active
        return Performance(views if shown else [], action if from_spawn else piece.placement())

    def _keys_to(self, piece: Falling, placement: Placement) -> Keys:
        state = piece.state
        if state.rules == "guideline":
            return routes(self.situation(state))[placement.cells, placement.spin].keys
        hovering = [pose._replace(y=piece.pose.y) for pose in poses_covering(state.piece, placement.cells)]
        ways = Reach(state.board, state.piece, piece.pose).level_routes()
        return min((ways[pose] for pose in hovering if pose in ways), key=len)

    def _in_play(self, state: TetrisState) -> Falling | None:
        """None once the game is over."""
        if self._falling and self._falling.state is state:
            return self._falling
        return None if self.rules.outcome(state) else self._piece(state)

    def _piece(self, state: TetrisState) -> Falling:
        if self._falling is None or (self._falling.state is not state and self._falling.state != state):
            self._falling = Falling.spawned(state)
        return self._falling

    def _gravity(self, state: TetrisState) -> float:
        return rows_per_second(level_of(state.lines)) * (self._handling.soft_drop if self._soft else 1)

    def _shifting(self, piece: Falling) -> str | None:
        """The newest held side, unless it is blocked; it then stays charged for when there is room."""
        side = next(reversed(self._shift_in), None)
        return side if side and piece.can_press(side) else None

    def _settle(self, piece: Falling) -> Action | None:
        """Does what has come due: auto-shift, then the lock."""
        while not piece.out_of_resets and (side := self._shifting(piece)):
            if self._shift_in[side] > _INSTANT:
                break
            piece.press(side)
            self._shift_in[side] = self._handling.shift_repeat / 1000
        if piece.out_of_resets or (piece.lock_in <= _INSTANT and piece.rests):
            self._guard = DROP_GUARD
            return self._finish(piece.placement())
        return None

    def _finish(self, action: Action) -> Action:
        self._falling = None
        return action


def _strokes(keys: Keys) -> list[tuple[str, int]]:
    """Keys as a hand plays them: a run of soft-drop rows is one key held down."""
    strokes = []
    for key, run in groupby(keys):
        count = len(list(run))
        strokes += [(key, count)] if key == "down" else [(key, 1)] * count
    return strokes
