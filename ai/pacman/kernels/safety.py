"""The risk of a move: an expectimax over survival alone, which is what sees a pincer coming.

It sees several times as far as a full search. Score plays no part, so one safe move settles a position; a
proof of escape ends most lines early; and the lines that it drops are the unlikely ones, not the long ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.bits import trailing_zeros
from ai.kernels.chance import mix
from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.pacman.kernels.chart import FAR, STAY, WAYS, Chart, wide
from ai.pacman.kernels.escape import LONGEST_ESCAPE, MOST_STRIDES, SPOT, STRIDE, longest_escape
from ai.pacman.kernels.game import CAUGHT, GAME, PLAYING, Game, Stack, copy
from ai.pacman.kernels.moves import ghost_ways, move_ghost, move_pacman, nearest_threat, odds_of
from games.pacman.layouts import MAX_OPEN_CELLS
from games.pacman.state import MAX_GHOSTS

MOST_ROUNDS = 60
REPRIEVE = 0.002
"""Taken off a death for each round that it is put off."""
MEMO_SIZE = 2**14

LIMITS = np.dtype(
    [
        ("rounds", "i8"),  # The horizon.
        ("least_odds", "f8"),  # Lines less likely than this are judged by their escape alone.
        ("tolerance", "f8"),  # A line may add this much to the move's risk and still count as safe.
        ("least_escape", "i8"),
        ("radius", "i8"),  # Ghosts farther off are not branched on.
        ("cornered", "f8"),  # The risk of a position with no sure escape at all...
        ("relief", "f8"),  # ...which each sure move multiplies by this.
        ("nodes", "i8"),
        ("last_node", "i8"),
        ("search", "i8"),  # Keeps one search's memos from the next.
    ]
)
MEMO = np.dtype([("key", "u8"), ("risk", "f4"), ("odds", "f4"), ("exact", "?")], align=True)


class Desk(NamedTuple):
    """The memory that the search works in."""

    stack: Stack
    memos: NDArray[Any]
    spots: NDArray[Any]
    strides: NDArray[Any]
    limits: Any


def new_desk() -> Desk:
    return Desk(
        np.zeros((MOST_ROUNDS + 2) * (MAX_GHOSTS + 1), GAME),
        np.zeros(MEMO_SIZE, MEMO),
        np.zeros(MAX_OPEN_CELLS, SPOT),
        np.zeros(MOST_STRIDES, STRIDE),
        np.zeros(1, LIMITS)[0],
    )


@bare_kernel
def risk_of(chart: Chart, desk: Desk, way: int, bound: float) -> float:
    """The chance of being caught after this move, with best play. From `bound` up, it is a lower bound."""
    copy(desk.stack[1], desk.stack[0])
    move_pacman(chart, desk.stack[1], way)
    return _risk(chart, desk, wide(1), wide(0), wide(1), 1.0, bound)


@bare_kernel
def _risk(chart: Chart, desk: Desk, ply: int, mover: int, rounds: int, odds: float, bound: float) -> float:
    """Of the game at `ply`, where ghosts from `mover` on have yet to move. Numba cannot split a recursion."""
    game, after, limits = desk.stack[ply], desk.stack[ply + 1], desk.limits
    ghost, ways, favoured = _move_to_choice(chart, game, mover, limits.radius)
    if game.status != PLAYING:
        return 1 - REPRIEVE * rounds if game.status == CAUGHT else 0.0

    if ways:
        risk = 0.0
        for way in range(STAY):
            if ways >> way & 1 and risk < bound:
                share = odds_of(way, ways, favoured)
                copy(after, game)
                move_ghost(chart, after, ghost, way)
                slack = (bound - risk) / share
                risk += share * _risk(chart, desk, ply + 1, ghost + 1, rounds, odds * share, slack)
        return risk

    limits.nodes += 1
    key = _key(chart, game, limits.search * MOST_ROUNDS + rounds)
    memo = desk.memos[key % np.uint64(MEMO_SIZE)]
    if memo.key == key and 2 * memo.odds >= odds and (memo.exact or memo.risk >= bound):
        return float(memo.risk)
    risk, first = _first_look(chart, desk, game, rounds)
    is_horizon = rounds >= limits.rounds or odds < limits.least_odds or limits.nodes > limits.last_node
    if risk > 0 and not is_horizon:
        risk, ways = 1.0, chart.places[game.pacman].exits | 1 << STAY
        while ways and risk * odds > limits.tolerance:
            way = first if ways >> first & 1 else trailing_zeros(ways)
            ways &= ~(1 << way)
            copy(after, game)
            move_pacman(chart, after, way)
            risk = min(risk, _risk(chart, desk, ply + 1, wide(0), rounds + 1, odds, min(risk, bound)))
    memo.key, memo.risk, memo.odds, memo.exact = key, risk, odds, risk < bound
    return risk


@bare_kernel
def _move_to_choice(chart: Chart, game: Game, mover: int, radius: int) -> tuple[int, int, int]:
    """Moves ghosts until one has a choice that matters: that ghost and its ways, or no ways at all."""
    for ghost in range(mover, chart.terms.ghosts):
        if game.status != PLAYING:
            break
        ways, favoured = ghost_ways(chart, game, ghost)
        way = trailing_zeros(ways)
        if ways & ways - 1:
            if chart.distance[game.pacman, game.at[ghost]] + game.scared[ghost] // 2 <= radius:
                return ghost, ways, favoured
            way = _way_closest(chart, game.at[ghost], favoured, game.pacman)
        move_ghost(chart, game, ghost, way)
    return 0, 0, 0


@inline_kernel
def _way_closest(chart: Chart, cell: int, ways: int, goal: int) -> int:
    best, nearest = STAY, FAR + 1
    for way in range(STAY):
        if ways >> way & 1 and chart.distance[goal, chart.places[cell].to[way]] < nearest:
            best, nearest = way, chart.distance[goal, chart.places[cell].to[way]]
    return best


@bare_kernel
def _first_look(chart: Chart, desk: Desk, game: Game, rounds: int) -> tuple[float, int]:
    """A guess at the risk, which is 0 only where no search is needed, and the way to try first."""
    limits = desk.limits
    if chart.terms.arcade:
        # Arcade ghosts leave nothing to chance, so a way out is simply played to the horizon.
        return (0.0 if rounds >= limits.rounds else 0.01), _way_away(chart, game)
    enough = max(limits.rounds - rounds, limits.least_escape)
    sought = min(enough, LONGEST_ESCAPE)
    length, way = longest_escape(chart, game, sought, desk.spots, desk.strides, limits.nodes)
    return (limits.cornered * limits.relief**length if length < enough else 0.0), way


@inline_kernel
def _way_away(chart: Chart, game: Game) -> int:
    place, best, farthest = chart.places[game.pacman], STAY, -1
    for way in range(STAY):
        if place.exits >> way & 1:
            room = 2 * nearest_threat(chart, game, place.to[way]) + 5 * (way != game.facing ^ 1)
            if room > farthest:
                best, farthest = way, room
    return best


@inline_kernel
def _key(chart: Chart, game: Game, salt: int) -> np.uint64:
    """Tells apart the games that differ in danger, and no others."""
    facing = game.facing if chart.terms.arcade else 0
    food = game.capsules_left * 4 + min(game.pellets_left, 3)
    key = mix(mix(np.uint64(salt)) + np.uint64(game.pacman | facing << 16 | food << 20))
    for ghost in range(chart.terms.ghosts):
        pose = (game.at[ghost] * WAYS + game.heading[ghost]) * 2 + game.halfway[ghost]
        key = mix(key + np.uint64(pose | game.scared[ghost] << 16 | game.progress[ghost] << 32))
    return key
