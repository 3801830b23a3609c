"""Beam search through hold and the previews, with garbage that is cancelled, sent and rises on the way."""

from typing import NamedTuple

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.beam_common import (
    HASH_MULTIPLIER,
    MAX_PLIES,
    NEVER,
    NO_PIECE,
    RATED,
    ROOTS,
    UNHELD_ROOTS,
    Roots,
    add_root,
    credit_root,
    locks_out,
    new_roots,
    starting_move,
)
from ai.tetris.kernels.marathon_features import chain_after
from ai.tetris.kernels.moves import MAX_MOVES, Move, Poses, entry, generate, new_poses, unpack
from ai.tetris.kernels.stack import BOX, END, FIRST, SPAN, Integers, Stack, holes_in, lock, occupied_rows
from ai.tetris_versus.kernels.features import (
    CHAIN,
    COMBO,
    MAX_ENTRIES,
    RISEN,
    SPARE,
    WAITING,
    describe,
    middle_height,
)
from games.tetris.motion import SPINS
from games.tetris.scoring import TETRIS
from games.tetris_versus.garbage import COMBO_ATTACK, PERFECT_CLEAR_ATTACK, attack_of

UNIT = 1024
"""Values are whole numbers of this fraction of a row, so that every processor plays the same game."""
LOST = -40 * UNIT
USUAL_LEVEL = 9
"""The height to which a rival is expected to dig back, at a row a piece."""

# A node is a well and then these fields. LEVEL is the rival's height with all that it has been sent.
LEVEL, SENT, EARNED, ROOT, PARENT, MOVE = range(RISEN + 1, RISEN + 7)
NODE_SIZE = MOVE + 1

_DISCOUNTS = np.array([round(UNIT * 0.98**ply) for ply in range(MAX_PLIES + 1)])
_COMBO_ATTACK = np.array(COMBO_ATTACK)
_ATTACK = np.array(
    [
        [
            [attack_of(rows, spin if rows < TETRIS else None, chain, 0, False) for chain in (False, True)]
            for rows in range(TETRIS + 1)
        ]
        for spin in SPINS
    ]
)
LEVELS = 128
_PRESSURE = np.cumsum([UNIT + UNIT * min(max(level - 10, 0), 12) // 8 for level in range(LEVELS)])
"""What it is worth to bring the rival to each height. Rows count for more near the top, so bursts pay."""
_EXPOSURE = np.array([UNIT * min(max(level - 11, 0), 10) ** 2 // 20 for level in range(LEVELS)])
"""What it costs to stand at each height for one piece, during which an unforeseen attack may come."""


class Problem(NamedTuple):
    weights: Integers
    height: int
    pieces: Integers
    """The next in line at each ply, and NO_PIECE where that is unknown."""
    t_waits: Integers
    """After each ply, how far off a T is."""
    arrivals: Integers
    """The rows of garbage that join the queue before each ply. Only training knows of any."""
    plies: int
    falling: Move
    may_hold: bool


class Beam(NamedTuple):
    nodes: Integers
    """By ply and place in the beam. Ply 0 holds the position to search."""
    values: Integers
    """NEVER where a place is empty."""
    keys: Integers
    places: Integers
    """By the low bits of a key, where its node was last put."""
    worst: Integers
    """A tournament tree over the places, whose entry 1 is the place of the lowest value."""
    child: Integers
    scratch: Stack
    entries: Integers
    moves: Integers
    roots: Roots
    poses: Poses


def new_beam(width: int) -> Beam:
    layers = (MAX_PLIES + 1, width)
    shapes = [(*layers, NODE_SIZE), layers, width, 16 << width.bit_length(), 2 * width]
    shapes += [NODE_SIZE, SPAN, MAX_ENTRIES, MAX_MOVES]
    return Beam._make([*(np.zeros(shape, np.int64) for shape in shapes), new_roots(), new_poses()])


@inline_kernel
def _play(problem: Problem, node: Integers, child: Integers, move: Move, ply: int) -> bool:
    """Makes `child` the node after a move, but for its spare. Returns whether the game goes on."""
    for field in range(NODE_SIZE):
        child[field] = node[field]
    rows = popcount(lock(child, move.piece, move.rotation, move.column, move.level))
    waiting, attack = node[WAITING] + problem.arrivals[ply - 1], 0
    if rows:
        attack = (
            _ATTACK[move.spin, rows, node[CHAIN]] + _COMBO_ATTACK[min(node[COMBO], len(_COMBO_ATTACK) - 1)]
        )
        if occupied_rows(child) == 0 and node[RISEN] == 0:
            attack = PERFECT_CLEAR_ATTACK
    sent = max(attack - waiting, 0)
    child[SENT], child[WAITING] = sent, max(waiting - attack, 0) if rows else 0
    child[RISEN] += 0 if rows else waiting
    child[CHAIN], child[COMBO] = (
        chain_after(rows, move.spin, node[CHAIN] != 0),
        node[COMBO] + 1 if rows else 0,
    )

    level = min(node[LEVEL] + sent, LEVELS - 1)
    child[LEVEL] = level - (level > USUAL_LEVEL)
    standing = min(middle_height(child) + child[RISEN], LEVELS - 1)
    gain = _PRESSURE[level] - _PRESSURE[node[LEVEL]] - _EXPOSURE[standing]
    child[EARNED] += gain * _DISCOUNTS[ply - 1] // UNIT

    room = problem.height - child[RISEN]
    if room < 1 or locks_out(move, problem.height - node[RISEN]):
        return False
    coming = problem.pieces[ply]
    if coming == NO_PIECE or standing <= problem.height:
        return standing <= problem.height
    return entry(child, coming, room).level >= 0


@inline_kernel
def _is_careless(node: Integers, child: Integers, move: Move) -> bool:
    """Tells whether a move clears nothing and makes holes in two columns, which no T-slot calls for."""
    spoilt = 0
    for column in range(move.column, move.column + BOX):
        spoilt += holes_in(child[column]) & ~holes_in(node[column]) != 0
    return spoilt >= 2 and child[COMBO] == 0


@inline_kernel
def _rerank(beam: Beam, ply: int, match: int) -> None:
    left, right = beam.worst[2 * match], beam.worst[2 * match + 1]
    beam.worst[match] = left if beam.values[ply, left] <= beam.values[ply, right] else right


@inline_kernel
def _admit(beam: Beam, ply: int, value: int) -> None:
    """Puts the child in place of the worst node, or of its twin if that was reached in a worse way."""
    child = beam.child
    key = child[SPARE] + 8 * child[CHAIN] + 16 * child[COMBO] + (child[WAITING] << 12) + (child[RISEN] << 24)
    for column in range(FIRST, END):
        key = (key * HASH_MULTIPLIER ^ key >> 29) + child[column]
    slot = key * HASH_MULTIPLIER >> 32 & len(beam.places) - 1
    place = beam.places[slot]
    if beam.keys[place] != key or beam.values[ply, place] == NEVER:
        place = beam.worst[1]
    if value <= beam.values[ply, place]:
        return
    beam.places[slot], beam.keys[place], beam.values[ply, place] = place, key, value
    for field in range(NODE_SIZE):
        beam.nodes[ply, place, field] = child[field]
    match = (place + len(beam.keys)) >> 1
    while match:
        _rerank(beam, ply, match)
        match >>= 1


@kernel
def _expand(problem: Problem, beam: Beam, ply: int, parent: int, start: Move, spare: int) -> None:
    """Offers the beam at `ply` every placement of one piece on one node of the ply before."""
    node, child = beam.nodes[ply - 1, parent], beam.child
    count = generate(node, start, True, beam.poses, beam.moves)
    beam.roots.counts[RATED] += count
    for code in beam.moves[:count]:
        root = add_root(beam.roots, code) if ply == 1 else node[ROOT]
        move = unpack(code)
        if not _play(problem, node, child, move, ply) or (ply > 1 and _is_careless(node, child, move)):
            continue
        child[SPARE], child[ROOT], child[PARENT], child[MOVE] = spare, root, parent, code
        rating = 0
        for index in range(describe(child, problem.t_waits[ply], beam.scratch, beam.entries)):
            rating += problem.weights[np.uint64(beam.entries[index])]
        value = child[EARNED] + rating * _DISCOUNTS[ply] // UNIT
        credit_root(beam.roots, root, ply, value)
        if value > beam.values[ply, beam.worst[1]]:
            _admit(beam, ply, value)


@kernel
def search(problem: Problem, beam: Beam) -> int:
    """Searches from the root, and returns the deepest ply at which some line is alive."""
    width = len(beam.keys)
    beam.roots.counts[:] = 0
    for ply in range(1, problem.plies + 1):
        for place in range(width):
            beam.values[ply, place], beam.worst[width + place] = NEVER, place
        for match in range(width - 1, 0, -1):
            _rerank(beam, ply, match)
        for parent in range(width if ply > 1 else 1):
            node = beam.nodes[ply - 1, parent]
            for swapped in range(0 if beam.values[ply - 1, parent] == NEVER else 2):
                piece, spare = problem.pieces[ply - 1], node[SPARE]
                if swapped:
                    piece, spare = spare, piece
                room = problem.height - node[RISEN]
                start = starting_move(
                    node, piece, spare, swapped, ply, problem.falling, problem.may_hold, room
                )
                if start.level >= 0:
                    _expand(problem, beam, ply, parent, start, spare)
                if ply == 1 and not swapped:
                    beam.roots.counts[UNHELD_ROOTS] = beam.roots.counts[ROOTS]
        alive = False
        for place in range(width):
            alive |= beam.values[ply, place] != NEVER
        if not alive:
            return ply - 1
    return problem.plies
