"""The risk of a move among directional ghosts: an expectimax over the learnt danger.

It looks further only where much is at stake, which is a line's odds times its danger.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import kernel
from ai.kernels.intrinsics import copy_record, trailing_zeros
from ai.pacman.kernels import classroom
from ai.pacman.kernels.danger import NETWORK, Network, danger_of
from ai.pacman.kernels.game import CAUGHT, GAME, PLAYING, Stack
from ai.pacman.kernels.moves import odds_of
from ai.pacman.kernels.routes import Routes
from ai.pacman.kernels.safety import MEMO_SIZE, danger_key
from ai.pacman.kernels.tables import STAY, WAYS, Tables, int64
from games.pacman.state import MAX_GHOSTS

DISCOUNT = 0.98
"""Each round that a death is put off multiplies it by this."""
MAX_ROUNDS = 40

MEMO = np.dtype([("key", "u8"), ("risk", "f4"), ("reach", "f4")], align=True)
COUNTS = np.dtype([("nodes", "i8"), ("last_node", "i8"), ("search", "i8"), ("deepest", "i8")])


class Lookahead(NamedTuple):
    """The network, and the memory that the search works in."""

    network: Network
    stack: Stack
    memos: NDArray[np.void]
    risks: NDArray[np.float64]
    """By round and way."""
    counts: Any


def new_lookahead() -> Lookahead:
    return Lookahead(
        np.zeros(1, NETWORK)[0],
        np.zeros((MAX_ROUNDS + 2) * (MAX_GHOSTS + 1), GAME),
        np.zeros(MEMO_SIZE, MEMO),
        np.zeros((MAX_ROUNDS + 1, WAYS)),
        np.zeros(1, COUNTS)[0],
    )


@kernel
def learnt_risk(tables: Tables, routes: Routes, memory: Lookahead, way: int, reach: float) -> float:
    """Returns the risk of a move in `memory.stack[0]`. Lines go on while odds * danger * `reach` > 1."""
    copy_record(memory.stack[1], memory.stack[0])
    classroom.move_pacman(tables, memory.stack[1], way)
    return _risk(tables, routes, memory, 1, 0, 1, reach)


@kernel
def _risk(
    tables: Tables, routes: Routes, memory: Lookahead, ply: int, mover: int, rounds: int, reach: float
) -> float:
    """Returns the risk of the game at `ply`, where the ghosts from `mover` on have yet to move."""
    game, after, counts = memory.stack[ply], memory.stack[ply + 1], memory.counts
    for ghost in range(mover, tables.rules.ghosts):
        if game.status != PLAYING:
            break
        ways, favoured = classroom.ghost_ways(tables, game, ghost)
        if ways & ways - 1 == 0:
            classroom.move_ghost(tables, game, ghost, trailing_zeros(ways))
            continue
        risk = 0.0
        for way in range(STAY):
            if ways >> way & 1:
                share = odds_of(way, ways, favoured)
                copy_record(after, game)
                classroom.move_ghost(tables, after, ghost, way)
                risk += share * _risk(tables, routes, memory, ply + 1, ghost + 1, rounds, reach * share)
        return risk
    if game.status != PLAYING:
        return 1.0 if game.status == CAUGHT else 0.0

    key = danger_key(tables, game, counts.search)
    memo = memory.memos[key % np.uint64(MEMO_SIZE)]
    if memo.key != key:
        counts.nodes += 1
        memo.key, memo.risk, memo.reach = key, danger_of(tables, routes, memory.network, game), 0
    is_known = memo.risk * reach <= 1 or 2 * memo.reach >= reach
    if is_known or rounds >= MAX_ROUNDS or counts.nodes > counts.last_node:
        return float(DISCOUNT * memo.risk)
    counts.deepest = max(counts.deepest, rounds + 1)

    # Each move gets a glance. Then the safest is searched, until the safest is one that has been.
    risks, glanced, searched = memory.risks[rounds], 0, 0
    ways, way = tables.places[game.pacman].exits | 1 << STAY, int64(STAY)
    while not searched >> way & 1:
        searched |= (glanced == ways) << way
        glanced |= 1 << way
        copy_record(after, game)
        classroom.move_pacman(tables, after, way)
        onward = reach * DISCOUNT if searched else 0.0
        risks[way] = _risk(tables, routes, memory, ply + 1, int64(0), rounds + 1, onward)
        if glanced != ways:
            way = trailing_zeros(ways & ~glanced)
            continue
        for other in range(WAYS):
            if ways >> other & 1 and risks[other] < risks[way]:
                way = other
    memo.key, memo.risk, memo.reach = key, risks[way], reach
    return float(DISCOUNT * risks[way])
