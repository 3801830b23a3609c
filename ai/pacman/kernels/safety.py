"""The risk of a move: an expectimax over survival alone, which is what sees a pincer coming.

It sees several times as far as a full search. Score plays no part, so one safe move settles a position; a
proof of escape ends most lines early; and the lines that it drops are the unlikely ones, not the long ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import mix
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record, trailing_zeros
from ai.pacman.kernels.escape import MAX_ESCAPE_MOVES, MAX_RUN_STEPS, RUN_STEP, VISIT, longest_escape
from ai.pacman.kernels.game import CAUGHT, GAME, PLAYING, Game, Stack
from ai.pacman.kernels.moves import ghost_ways, move_ghost, move_pacman, nearest_threat, odds_of
from ai.pacman.kernels.tables import FAR, STAY, WAYS, Tables, int64
from games.pacman.layouts import MAX_OPEN_CELLS
from games.pacman.state import MAX_GHOSTS

MAX_ROUNDS = 60
DISCOUNT_PER_ROUND = 0.002
"""Taken off a death for each round that it is put off."""
MEMO_SIZE = 2**14

LIMITS = np.dtype(
    [
        ("rounds", "i8"),  # The horizon.
        ("min_odds", "f8"),  # Lines less likely than this are judged by their escape alone.
        ("tolerance", "f8"),  # A line may add this much to the move's risk and still count as safe.
        ("min_escape", "i8"),
        ("radius", "i8"),  # Ghosts farther off are not branched on.
        ("cornered", "f8"),  # The risk of a position with no sure escape at all...
        ("relief", "f8"),  # ...which each sure move multiplies by this.
        ("nodes", "i8"),
        ("last_node", "i8"),
        ("search", "i8"),  # Keeps one search's memos from the next.
    ]
)
MEMO = np.dtype([("key", "u8"), ("risk", "f4"), ("odds", "f4"), ("exact", "?")], align=True)


class Scratch(NamedTuple):
    """The memory that the search works in."""

    stack: Stack
    memos: NDArray[np.void]
    visits: NDArray[np.void]
    steps: NDArray[np.void]
    limits: Any


def new_scratch() -> Scratch:
    return Scratch(
        np.zeros((MAX_ROUNDS + 2) * (MAX_GHOSTS + 1), GAME),
        np.zeros(MEMO_SIZE, MEMO),
        np.zeros(MAX_OPEN_CELLS, VISIT),
        np.zeros(MAX_RUN_STEPS, RUN_STEP),
        np.zeros(1, LIMITS)[0],
    )


@kernel
def risk_of(tables: Tables, scratch: Scratch, way: int, bound: float) -> float:
    """Returns the chance of being caught after this move, with best play. From `bound` up it is a bound."""
    copy_record(scratch.stack[1], scratch.stack[0])
    move_pacman(tables, scratch.stack[1], way)
    return _risk(tables, scratch, 1, 0, 1, 1.0, bound)


@kernel
def _risk(
    tables: Tables, scratch: Scratch, ply: int, mover: int, rounds: int, odds: float, bound: float
) -> float:
    """Returns the risk of the game at `ply`, where the ghosts from `mover` on have yet to move."""
    game, after, limits = scratch.stack[ply], scratch.stack[ply + 1], scratch.limits
    ghost, ways, favoured = _move_to_choice(tables, game, mover, limits.radius)
    if game.status != PLAYING:
        return 1 - DISCOUNT_PER_ROUND * rounds if game.status == CAUGHT else 0.0

    if ways:
        risk = 0.0
        for way in range(STAY):
            if ways >> way & 1 and risk < bound:
                share = odds_of(way, ways, favoured)
                copy_record(after, game)
                move_ghost(tables, after, ghost, way)
                slack = (bound - risk) / share
                risk += share * _risk(tables, scratch, ply + 1, ghost + 1, rounds, odds * share, slack)
        return risk

    limits.nodes += 1
    key = danger_key(tables, game, limits.search * MAX_ROUNDS + rounds)
    memo = scratch.memos[key % np.uint64(MEMO_SIZE)]
    if memo.key == key and 2 * memo.odds >= odds and (memo.exact or memo.risk >= bound):
        return float(memo.risk)
    risk, first = _estimate(tables, scratch, game, rounds)
    is_horizon = rounds >= limits.rounds or odds < limits.min_odds or limits.nodes > limits.last_node
    if risk > 0 and not is_horizon:
        risk, ways = 1.0, tables.places[game.pacman].exits | 1 << STAY
        while ways and risk * odds > limits.tolerance:
            way = first if ways >> first & 1 else trailing_zeros(ways)
            ways &= ~(1 << way)
            copy_record(after, game)
            move_pacman(tables, after, way)
            risk = min(risk, _risk(tables, scratch, ply + 1, int64(0), rounds + 1, odds, min(risk, bound)))
    memo.key, memo.risk, memo.odds, memo.exact = key, risk, odds, risk < bound
    return risk


@kernel
def _move_to_choice(tables: Tables, game: Game, mover: int, radius: int) -> tuple[int, int, int]:
    """Moves ghosts until one has a choice that matters. Returns that ghost and its ways, or no ways."""
    for ghost in range(mover, tables.rules.ghosts):
        if game.status != PLAYING:
            break
        ways, favoured = ghost_ways(tables, game, ghost)
        way = trailing_zeros(ways)
        if ways & ways - 1:
            if tables.distance[game.pacman, game.at[ghost]] + game.scared[ghost] // 2 <= radius:
                return ghost, ways, favoured
            way = _way_closest(tables, game.at[ghost], favoured, game.pacman)
        move_ghost(tables, game, ghost, way)
    return 0, 0, 0


@inline_kernel
def _way_closest(tables: Tables, cell: int, ways: int, goal: int) -> int:
    best, nearest = STAY, FAR + 1
    for way in range(STAY):
        if ways >> way & 1 and tables.distance[goal, tables.places[cell].to[way]] < nearest:
            best, nearest = way, tables.distance[goal, tables.places[cell].to[way]]
    return best


@kernel
def _estimate(tables: Tables, scratch: Scratch, game: Game, rounds: int) -> tuple[float, int]:
    """Returns a guess at the risk, which is 0 only where no search is needed, and the way to try first."""
    limits = scratch.limits
    if tables.rules.arcade:
        # Arcade ghosts leave nothing to chance, so a way out is simply played to the horizon.
        return (0.0 if rounds >= limits.rounds else 0.01), _way_away(tables, game)
    enough = max(limits.rounds - rounds, limits.min_escape)
    sought = min(enough, MAX_ESCAPE_MOVES)
    length, way = longest_escape(tables, game, sought, scratch.visits, scratch.steps, limits.nodes)
    return (limits.cornered * limits.relief**length if length < enough else 0.0), way


@inline_kernel
def _way_away(tables: Tables, game: Game) -> int:
    place, best, farthest = tables.places[game.pacman], STAY, -1
    for way in range(STAY):
        if place.exits >> way & 1:
            room = 2 * nearest_threat(tables, game, place.to[way]) + 5 * (way != game.facing ^ 1)
            if room > farthest:
                best, farthest = way, room
    return best


@inline_kernel
def danger_key(tables: Tables, game: Game, salt: int) -> np.uint64:
    """Tells apart the games that differ in danger, and no others."""
    facing = game.facing if tables.rules.arcade else 0
    food = game.capsules_left * 4 + min(game.pellets_left, 3)
    key = mix(mix(np.uint64(salt)) + np.uint64(game.pacman | facing << 16 | food << 20))
    for ghost in range(tables.rules.ghosts):
        pose = (game.at[ghost] * WAYS + game.heading[ghost]) * 2 + game.halfway[ghost]
        key = mix(key + np.uint64(pose | game.scared[ghost] << 16 | game.progress[ghost] << 32))
    return key
