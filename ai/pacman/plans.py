"""What the champion would like to do after each move, and what that is worth if he lives to do it."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.pacman.kernels.game import GAME, Stack, pack
from ai.pacman.kernels.hunt import MAX_HUNT_MOVES, Hunt, Prices, hunt_gain
from ai.pacman.kernels.tables import NOWHERE, STAY, Tables, graph_of, tables_of, way_of
from ai.pacman.kernels.tour import BARE, BARRED, WANTED, Targets, new_bfs, odds_blocked, tour_length
from ai.pacman.tuning import Tuning, tuning_for
from games.grid import OPPOSITE, Cell
from games.pacman.arcade import CAPSULE_POINTS
from games.pacman.classroom import WIN_POINTS
from games.pacman.levels import level_of
from games.pacman.rules import IDLE_LIMIT
from games.pacman.state import PELLET_POINTS, Ghost, State

Mode = Literal["eat", "fruit", "lure", "ambush", "hunt", "capsule"]
Route = NDArray[np.int8]
"""Ways, up to the first NOWHERE."""

PATIENCE_MOVES = 600
"""Moves without eating over which a capsule loses the worth that waiting might have given it."""
URGE_DOUBLING_MOVES = 70
"""Moves without eating over which the wish to get on doubles."""
PELLETS_KEPT = 2
"""Left uneaten while a capsule is saved, since the last one ends the game."""
MAX_PELLETS_PER_CAPSULE = 60
LINE_UPS = 48


class Plan(NamedTuple):
    way: int
    value: float
    """Points, against carrying on by the shortest route with every capsule saved for later."""
    mode: Mode
    route: Route


class Planner:
    """Weighs one position, which `stack[0]` holds."""

    def __init__(self, state: State, tables: Tables, stack: Stack) -> None:
        self.state, self.tables, self.stack = state, tables, stack
        self.tuning = tuning_for(state)
        self.graph = graph_of(state.board, state.rules == "arcade")
        self.rounds_played = 0
        self.here = self.graph.numbers[state.pacman]
        self.steps = tables.distance[self.here]
        beyond = {way_of(way): cell for way, cell in state.board.exits[state.pacman].items()}
        self.after = {way: self.graph.numbers[cell] for way, cell in beyond.items()} | {STAY: self.here}
        self.capsules = sorted(np.flatnonzero(self._cells("capsules")).tolist(), key=self.steps.__getitem__)
        self.reserve = self._reserve()
        self.walk = 0
        """Moves on the shortest route that was found."""

    def plans(self) -> list[Plan]:
        """Returns one or more plans for each legal way, best first."""
        plans = self._walks()
        prices = Prices(self.tuning.move_cost, self.reserve)
        for mode, hunt, futures in self._hunts():
            route = _new_route()
            gain, rounds = hunt_gain(self.tables, self.stack, hunt, prices, futures, route)
            self.rounds_played += rounds
            is_commitment = self.after[hunt.way] in self.capsules
            if (gain > 0 or is_commitment) and not self._ends_game(hunt.way):
                plans.append(Plan(hunt.way, gain, mode, route))
        return sorted(plans, key=lambda plan: -plan.value)

    def outlook(self) -> float:
        """Returns the score that a plan of value 0 should lead to by the time that this maze is cleared."""
        state = self.state
        points = state.score + PELLET_POINTS * state.pellets.bit_count() + self.reserve * len(self.capsules)
        if state.rules == "arcade":
            return points + CAPSULE_POINTS * len(self.capsules)
        return points + WIN_POINTS - self.walk

    def _reserve(self) -> float:
        """Returns what the nearest capsule is worth if it is left for a better moment."""
        state = self.state
        if not (self.capsules and state.ghosts and state.pellets):
            return 0.0
        capsule = self.graph.cells[self.capsules[0]]
        if capsule not in state.board.floor:
            return 0.0
        blank = State(
            state.rules, state.board, state.ghost_policy, 0, 0, capsule, None, (), level=state.level
        )
        share = min(state.pellets.bit_count() / len(self.capsules), MAX_PELLETS_PER_CAPSULE)
        worth = reservation_value(blank, len(state.ghosts), self.tuning) + self.tuning.refuge_worth * share
        return worth * max(1 - state.idle_moves / PATIENCE_MOVES, 0)

    def _walks(self) -> list[Plan]:
        for mode, marks, most in self._targets():
            lengths, routes = {}, {}
            targets, bfs = Targets(marks, most, self._pursuers()), new_bfs(len(marks))
            for way, cell in self.after.items():
                routes[way] = _new_route()
                routes[way][0] = way
                length, found = tour_length(self.tables, targets, cell, bfs, routes[way])
                if found and (way == STAY or marks[cell] != BARRED):
                    lengths[way] = length
            if STAY in lengths:
                return self._priced(mode, lengths, routes)
        raise AssertionError("a game that is not over has food that can be reached")

    def _targets(self) -> Iterator[tuple[Mode, NDArray[np.int8], int]]:
        """Yields things to walk to, most urgent first: their marks on the maze, and how many to visit."""
        state, pellets, capsules = self.state, self._cells("pellets"), self._cells("capsules")
        pellets_left, everything = state.pellets.bit_count(), len(pellets)
        if self.reserve:
            saved = capsules * BARRED
        else:
            saved = capsules * (WANTED if state.rules == "arcade" else BARE)
        fruit = int(self.tables.rules["fruit_cell"])
        detour = 2 * self.steps[fruit] * self.tuning.move_cost
        if self.steps[fruit] < state.fruit and detour < level_of(state.level).fruit_points:
            marks = capsules * BARRED
            marks[fruit] = WANTED
            yield "fruit", marks, 1
        if self.reserve:
            if pellets_left > PELLETS_KEPT:
                yield "eat", pellets * WANTED + saved, everything
            yield "lure", capsules * WANTED + pellets * (BARRED if pellets_left == 1 else BARE), 1
            self.reserve, saved = 0.0, capsules * BARE
        yield "eat", pellets * WANTED + saved, everything

    def _priced(self, mode: Mode, lengths: dict[int, int], routes: dict[int, Route]) -> list[Plan]:
        tuning = self.tuning
        urge = 1.0 if mode == "lure" else 2 ** (min(self.state.idle_moves, IDLE_LIMIT) / URGE_DOUBLING_MOVES)
        self.walk = max(lengths[STAY] - 1, 1) if mode == "lure" else min(lengths.values())
        futures = 1 if self.state.rules == "arcade" else 6
        plans = []
        for way, route in routes.items():
            length = lengths.get(way, self.walk + 2)
            if mode == "lure":
                route[min(max(length, 1), MAX_HUNT_MOVES)] = NOWHERE  # He stops short of the capsule.
            blocked = odds_blocked(self.tables, self.stack, route, tuning.blocked_moves, futures)
            value = urge * tuning.move_cost * (self.walk - length) - tuning.blocked_cost * blocked
            if self._ends_game(way):
                plans.append(Plan(way, value - self.reserve * len(self.capsules), "eat", route))
            elif self.after[way] in self.capsules and self.reserve:
                plans.append(Plan(way, value - self.reserve, "capsule", route))
            else:
                plans.append(Plan(way, value, mode, route))
        return plans

    def _hunts(self) -> Iterator[tuple[Mode, Hunt, int]]:
        ghosts, futures = self.state.ghosts, self.tuning.hunt_futures
        scared = [index for index, ghost in enumerate(ghosts) if ghost.scared]
        for way, cell in self.after.items():
            if cell in self.capsules:
                yield from (
                    ("ambush", Hunt(way, NOWHERE, ghost), 2 * futures) for ghost in range(len(ghosts))
                )
                continue
            yield from (("hunt", Hunt(way, NOWHERE, ghost), futures) for ghost in scared)
            for capsule in self.capsules[:2] if self.reserve else ():
                if self.tables.distance[cell, capsule] < self.steps[capsule] <= self.tuning.stalking_range:
                    yield "ambush", Hunt(way, capsule, NOWHERE), futures

    def _pursuers(self) -> NDArray[np.int64]:
        """Returns the cells of live ghosts that are close and coming, which a route should go round."""
        cells = []
        for ghost in self.state.ghosts:
            if not ghost.scared and not ghost.eyes and ghost.heading:
                cell = self.graph.numbers[ghost.at]
                behind = self.tables.places["to"][cell, way_of(OPPOSITE[ghost.heading])]
                is_coming = behind != NOWHERE and self.steps[cell] < self.steps[behind]
                if is_coming and self.steps[cell] < self.tuning.pursuit_range:
                    cells.append(cell)
        return np.array(cells, np.int64)

    def _ends_game(self, way: int) -> bool:
        last_pellet = self.state.board.bit(self.graph.cells[self.after[way]])
        return self.state.pellets == last_pellet

    def _cells(self, food: str) -> NDArray[np.int8]:
        """Returns 1 for each cell that has this food."""
        return np.unpackbits(self.stack[food][0], count=len(self.steps), bitorder="little").view(np.int8)


@lru_cache(maxsize=1024)
def reservation_value(blank: State, ghost_count: int, tuning: Tuning) -> float:
    """Returns the least that the capsule where Pac-Man stands should bring in, as he can wait for more.

    This is optimal stopping: hunts are played out from many line-ups of the ghosts, and the answer is the
    gain at which the hope of a better line-up only just pays for the wait.
    """
    maze, rng = blank.board, Random(0)
    floor: list[Cell] = sorted(cell for cell in maze.floor if cell != blank.pacman)
    stack, route, prices = np.zeros(2, GAME), _new_route(), Prices(tuning.move_cost, 0.0)
    gains = []
    for _ in range(LINE_UPS):
        ghosts = tuple(Ghost(rng.choice(floor)) for _ in range(ghost_count))
        state = blank._replace(ghosts=ghosts, capsules=maze.bit(blank.pacman), pellets=1)
        pack(state, stack)
        hunts = (Hunt(STAY, NOWHERE, ghost) for ghost in range(ghost_count))
        futures = tuning.hunt_futures
        gains.append(
            max(hunt_gain(tables_of(state), stack, hunt, prices, futures, route)[0] for hunt in hunts)
        )
    gains.sort(reverse=True)
    # Accepting only the best `count` line-ups means waiting for LINE_UPS / count of them.
    worth = (fmean(gains[:count]) - tuning.wait_cost * LINE_UPS / count for count in range(1, LINE_UPS + 1))
    return max(*worth, 0.0)


def _new_route() -> Route:
    return np.full(MAX_HUNT_MOVES + 1, NOWHERE, np.int8)
