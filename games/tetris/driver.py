"""Real-time Tetris: gravity, lock delay and auto-shift turn a person's keys into placements."""

from collections.abc import Mapping
from itertools import groupby
from math import ceil
from typing import Self

from msgspec.structs import replace
from pydantic import Field, StrictBool

from games.driver import TICKS_PER_SECOND, Animation, Driver, View
from games.errors import Model, validated
from games.tetris.falling import Falling
from games.tetris.pieces import HALF_TURN, TURNS, poses_covering
from games.tetris.placements import routes
from games.tetris.reach import Keys, Reach
from games.tetris.rules import can_hold
from games.tetris.scoring import MAX_ROWS_PER_SECOND, rows_per_second
from games.tetris.state import HOLD, Action, Placement, TetrisState

SIDES = ("left", "right")
DROP = "drop"
DROP_GUARD_TICKS = 100
"""A hard drop this soon after a piece locks by itself is taken as meant for that piece."""
_WHOLE_ROW = 1 - 1e-9
"""Sums of floats do not land on 1 exactly."""


class Handling(Model):
    shift_delay: int = Field(default=167, ge=0, le=500)
    """Milliseconds before a held key repeats."""
    shift_repeat: int = Field(default=33, ge=0, le=200)
    soft_drop: int = Field(default=20, ge=2, le=100)
    """A multiple of gravity."""
    instant_soft_drop: StrictBool = False


_USUAL = Handling()


class TetrisDriver(Driver[TetrisState, Action], frozen=True):
    """The falling piece lives here and not in the state, so that a match is nothing but placements."""

    shift_delay: int = _USUAL.shift_delay
    shift_repeat: int = _USUAL.shift_repeat
    soft_drop: int = _USUAL.soft_drop
    instant_soft_drop: bool = _USUAL.instant_soft_drop
    falling: Falling | None = None
    """None while the piece is as it spawned."""
    shifts: tuple[tuple[str, int], ...] = ()
    """Each held side, the newest last, with the ticks until it repeats."""
    soft: bool = False
    guard: int = 0

    realtime = True
    keys = (*SIDES, "down", *TURNS, HALF_TURN, DROP, HOLD)
    holdable_keys = (*SIDES, "down")

    def configured(self, preferences: Mapping[str, object]) -> Self:
        return replace(self, **validated(Handling, preferences, "preferences").model_dump())

    def restarted(self) -> Self:
        return replace(self.released(), falling=None)

    def released(self) -> Self:
        return replace(self, shifts=(), soft=False, guard=0)

    def key(self, state: TetrisState, key: str, down: bool) -> tuple[Self, Action | None]:
        driver = self
        if key == "down":
            driver = replace(self, soft=down)
        elif key in SIDES:
            others = tuple(shift for shift in self.shifts if shift[0] != key)
            driver = replace(self, shifts=(*others, (key, self.shift_delay)) if down else others)
        piece = driver._fallen(state, driver._piece(state))
        if down and key == HOLD:
            return (replace(driver, falling=None), HOLD) if can_hold(state) else (driver, None)
        if down and (key == DROP or (key == "down" and state.rules == "research")):
            return (driver, None) if self.guard else (replace(driver, falling=None), piece.placement(state))
        return driver._settle(state, (piece.pressed(state, key) if down else None) or piece)

    def due_in(self, state: TetrisState) -> int | None:
        piece = self._piece(state)
        waits = [wait for wait in (self.guard, *(wait for _, wait in self.shifts)) if wait]
        if self._shifted(state, piece):
            waits.append(0)
        if piece.rests:
            waits.append(piece.lock_in)
        elif self._is_instant(state):
            waits.append(0)
        elif state.rules == "guideline":
            waits.append(ceil((_WHOLE_ROW - piece.sunk) / self._rows_per_tick(state)))
        return min(waits, default=None)

    def tick(self, state: TetrisState, ticks: int) -> tuple[Self, Action | None]:
        shifts = tuple((side, max(0, wait - ticks)) for side, wait in self.shifts)
        piece = self._piece(state)
        if piece.rests:
            piece = replace(piece, lock_in=piece.lock_in - ticks)
        elif state.rules == "guideline":
            piece = replace(piece, sunk=piece.sunk + ticks * self._rows_per_tick(state))
        return replace(self, shifts=shifts, guard=max(0, self.guard - ticks))._settle(state, piece)

    def view(self, state: TetrisState) -> View:
        return {} if self.rules.outcome(state) else self._piece(state).view(state)

    def pace(self, state: TetrisState) -> int:
        return 400

    def situation(self, state: TetrisState) -> TetrisState:
        return state._replace(active=self._piece(state).pose) if state.rules == "guideline" else state

    def animate(self, state: TetrisState, action: Action, shown: bool) -> Animation:
        if self.falling is None and not shown:
            return Animation([], action)
        piece = self._piece(state)
        if not isinstance(action, Placement):
            return Animation([piece.view(state) | {"keys": [HOLD], "pressed": 1}] if shown else [], action)

        from_spawn = piece.pose == state.active
        strokes = _strokes(self._keys_to(state, piece, action))
        names = [key for key, _ in strokes] + [DROP]
        views = [piece.view(state)]
        for key, times in strokes:
            for _ in range(times):
                piece = piece.pressed(state, key) or piece
            views.append(piece.view(state))
        views = [view | {"keys": names, "pressed": count} for count, view in enumerate([*views, views[-1]])]
        # The rows and the turn that came before the agent's keys count too.
        return Animation(views if shown else [], action if from_spawn else piece.placement(state))

    def _keys_to(self, state: TetrisState, piece: Falling, placement: Placement) -> Keys:
        if state.rules == "guideline":
            return routes(self.situation(state))[placement.cells, placement.spin].keys
        hovering = [pose._replace(y=piece.pose.y) for pose in poses_covering(state.piece, placement.cells)]
        ways = Reach(state.board, state.piece, piece.pose).level_routes()
        return min((ways[pose] for pose in hovering if pose in ways), key=len)

    def _piece(self, state: TetrisState) -> Falling:
        return self.falling or Falling.spawned(state)

    def _rows_per_tick(self, state: TetrisState) -> float:
        return rows_per_second(state.level) * (self.soft_drop if self.soft else 1) / TICKS_PER_SECOND

    def _fallen(self, state: TetrisState, piece: Falling) -> Falling:
        """Lowers the piece by the whole rows that gravity owes it."""
        while not piece.rests and (piece.sunk >= _WHOLE_ROW or self._is_instant(state)):
            lower = replace(piece, sunk=max(piece.sunk - 1, 0)).pressed(
                state, "down", by_gravity=not self.soft
            )
            assert lower
            piece = lower
        return piece

    def _shifted(self, state: TetrisState, piece: Falling) -> Falling | None:
        """Repeats the newest held side, if that is due. A blocked side stays charged."""
        return piece.pressed(state, self.shifts[-1][0]) if self.shifts and not self.shifts[-1][1] else None

    def _settle(self, state: TetrisState, piece: Falling) -> tuple[Self, Action | None]:
        """Does what has come due: gravity, then auto-shift with gravity after each cell, then the lock."""
        driver, piece = self, self._fallen(state, piece)
        while not piece.locks and (shifted := driver._shifted(state, piece)):
            piece = self._fallen(state, shifted)
            driver = replace(self, shifts=(*self.shifts[:-1], (self.shifts[-1][0], self.shift_repeat)))
        if piece.locks:
            return replace(driver, falling=None, guard=DROP_GUARD_TICKS), piece.placement(state)
        return replace(driver, falling=piece), None

    def _is_instant(self, state: TetrisState) -> bool:
        """Returns True if a piece is never in the air, so that it cannot cross a gap or a tower."""
        is_forced = (self.soft and self.instant_soft_drop) or rows_per_second(
            state.level
        ) == MAX_ROWS_PER_SECOND
        return state.rules == "guideline" and is_forced


def _strokes(keys: Keys) -> list[tuple[str, int]]:
    """Returns keys as a hand plays them: a run of soft-drop rows is one key held down."""
    strokes = []
    for key, run in groupby(keys):
        count = len(list(run))
        strokes += [(key, count)] if key == "down" else [(key, 1)] * count
    return strokes
