"""The snake that follows one tour of the whole board."""

from collections import deque
from typing import Literal

from ai.agent import Agent, Decision
from ai.insight import Candidate, Insight, Shape
from ai.parameters import param
from ai.snake.cycle import Cycle, cycles_of
from ai.snake.moves import SnakeTurn, carries_on, directions_along, landings, path_shape
from ai.snake.space import room_after
from games.grid import Direction
from games.snake.state import SnakeState

Values = dict[Direction, float]
Phase = Literal["following", "joining", "waiting"]

_PLAN_LENGTH = 12
_WANDER_ODDS = 0.2
"""How often a snake that finds no way onto a cycle tries any safe move, to shake its coils loose."""


class Hamiltonian(Agent):
    """Follows one fixed cycle through every cell, so it reaches each apple and never meets itself. With
    shortcuts it skips ahead while it is short, but never past its tail or the apple. A snake that is not on
    the cycle keeps its tail within reach until there is a walk that lays its body in the cycle's order."""

    game = "snake"
    shortcuts: bool = param(False, help="Skip ahead along the cycle where its order stays safe")

    _previous: SnakeState | None = None
    _target = -1
    _phase: Phase = "waiting"
    _cycle: Cycle
    _walk: deque[int]

    def decide(self, turn: SnakeTurn) -> Decision:
        state = turn.state
        self._catch_up(state)
        if self._phase == "following":
            values = self._follow(state)
        elif self._phase == "joining":
            values = {state.grid.direction(state.head_number, self._walk[0]): 1 - len(self._walk)}
        else:
            values = self._wait(turn)
        action = max(values, key=values.__getitem__, default=turn.actions[0])
        self._previous, self._target = state, state.grid.exits[state.head_number].get(action, -1)
        return Decision(action, self._explain(state, action, values) if turn.explain else None)

    def _catch_up(self, state: SnakeState) -> None:
        """Settles the phase and the cycle. Only a snake that is not yet following needs a search."""
        known, self._previous = carries_on(self._previous, self._target, state), None
        if known and self._phase == "joining":
            self._walk.popleft()
            self._phase = "joining" if self._walk else "following"
        if known and self._phase != "waiting":
            return
        cycles = cycles_of(state.width, state.height)
        self._phase = "following"
        for self._cycle in cycles:
            if self._cycle.holds(state.packed):
                return
        for self._cycle in cycles:
            self._walk = deque(self._cycle.joining_walk(state))
            if self._walk:
                self._phase = "joining"
                return
        self._cycle, self._phase = cycles[0], "waiting"

    def _follow(self, state: SnakeState) -> Values:
        """Returns the moves that keep the body in order, valued by the cycle left to walk to the apple."""
        assert state.apple is not None
        cycle, length = self._cycle, len(state.packed)
        head, tail, apple = state.head_number, ord(state.packed[-1]), state.number(state.apple)
        gap = cycle.ahead(head, tail) or len(cycle.cells)
        # Past half the board, the gaps that shortcuts leave behind cost more than they save.
        may_skip = self.shortcuts and 2 * length < state.area and state.idle_moves < state.area
        reach = max(cycle.ahead(head, apple), 1) if may_skip else 1
        values: Values = {}
        for way, cell in landings(state).items():
            skip = cycle.ahead(head, cell)
            wins = cell == apple and length + 1 == state.area
            if 0 < skip <= reach and (skip < gap or cell == tail or wins):
                values[way] = 0 if cell == apple else -(cycle.ahead(cell, apple) or len(cycle.cells))
        return values

    def _wait(self, turn: SnakeTurn) -> Values:
        """Prefers the smallest step along the cycle, among the moves that keep the tail in reach."""
        state, head = turn.state, turn.state.head_number
        wanders = turn.rng.random() < _WANDER_ODDS
        values: Values = {}
        for way, cell in landings(state).items():
            finds_tail, room = room_after(state, cell)
            skip = turn.rng.randrange(state.area) if wanders else self._cycle.ahead(head, cell)
            values[way] = -skip if finds_tail else room - 2 * state.area
        return values

    def _explain(self, state: SnakeState, action: Direction, values: Values) -> Insight:
        route = self._route(state) if values else []
        shapes: list[Shape] = [{"kind": "path", "points": self._cycle.corners(state.grid), "tone": "muted"}]
        return Insight(
            candidates=[Candidate(way, value) for way, value in values.items()],
            unit="cells to go",
            plan=directions_along(state, route) or [action],
            why=self._why(state, values[action]) if values else "Every move is fatal.",
            shapes=[*shapes, path_shape(state, route)] if route else shapes,
            work={"depth": len(route), "nodes": len(values)},
        )

    def _route(self, state: SnakeState) -> list[int]:
        if self._phase == "joining":
            return list(self._walk)
        route, cycle = [self._target], self._cycle
        if self._phase == "following" and not self.shortcuts:
            # Which twin it takes depends on the apple, so the plan stops short of them.
            while len(route) < _PLAN_LENGTH and state.grid.cells[route[-1]] != state.apple:
                place = (cycle.places[route[-1]] + 1) % len(cycle.cells)
                if place == cycle.shared_place:
                    break
                route.append(cycle.cells[place])
        return route

    def _why(self, state: SnakeState, value: float) -> str:
        if self._phase == "following":
            skipped = self._cycle.ahead(state.head_number, self._target) - 1
            return f"Safe: skips {skipped} cells of its cycle." if skipped else "Safe: follows its cycle."
        if self._phase == "joining":
            return f"Recovering: its whole body will be on the cycle by move {state.moves + len(self._walk)}."
        if value > -state.area:
            return "Recovering: keeps its tail in reach until it finds a way onto its cycle."
        return "Recovering: its tail is out of reach, so it takes the most room, and may be lost."
