"""Beam search over hold and the previews, for points."""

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
from ai.tetris.kernels.marathon_features import (
    UNIT,
    Weights,
    chain_after,
    points_for,
    rate_move,
    rate_reserves,
    rate_stack,
)
from ai.tetris.kernels.moves import MAX_MOVES, Move, Poses, entry, generate, new_poses, unpack
from ai.tetris.kernels.stack import (
    BOX,
    END,
    FIRST,
    SPAN,
    Integers,
    Stack,
    copy,
    lock,
    occupied_rows,
)
from games.tetris.motion import MARGIN

LOST = -50_000 * UNIT

# The fields of a node, which is a row of an array.
SPARE, CHAIN, COMBO, LINES, EARNED, ROOT, PARENT, MOVE = range(SPAN, SPAN + 8)
_NODE_SIZE = MOVE + 1


class Problem(NamedTuple):
    weights: Weights
    height: int
    lines_left: int
    """Clearing this many wins, and nothing that follows matters."""
    pieces: Integers
    """The next in line at each ply, and NO_PIECE where that is unknown."""
    plies: int
    falling: Move
    may_hold: bool


class Beam(NamedTuple):
    nodes: Integers
    """By ply and place in the beam: a stack and then its fields. Ply 0 holds the position to search."""
    values: Integers
    keys: Integers
    sizes: Integers
    scratch: Stack
    moves: Integers
    roots: Roots
    poses: Poses


def new_beam(width: int) -> Beam:
    plies = MAX_PLIES + 1
    shapes = [(plies, width, _NODE_SIZE), (plies, width), width, plies, SPAN, MAX_MOVES]
    return Beam._make([*(np.zeros(shape, np.int64) for shape in shapes), new_roots(), new_poses()])


@inline_kernel
def set_root(beam: Beam, stack: Stack, spare: int, chain: bool, combo: int) -> None:
    root = beam.nodes[0, 0]
    copy(stack, root)
    root[SPARE], root[CHAIN], root[COMBO], root[LINES], root[EARNED] = spare, chain, combo, 0, 0


@inline_kernel
def _worst(beam: Beam, ply: int) -> int:
    worst = 0
    for place in range(1, beam.sizes[ply]):
        if beam.values[ply, place] < beam.values[ply, worst]:
            worst = place
    return worst


@kernel
def _place_for(beam: Beam, ply: int, stack: Stack, extras: int, value: int) -> int:
    """Returns where a new node goes, or -1 if the beam has the same position already, by a way as good."""
    key = extras
    for column in range(FIRST, END):
        key = (key ^ key >> 29 ^ stack[column]) * HASH_MULTIPLIER
    size = beam.sizes[ply]
    for place in range(size):
        if beam.keys[place] == key:
            return place if value > beam.values[ply, place] else -1
    if size < len(beam.keys):
        place = size
        beam.sizes[ply] += 1
    else:
        place = _worst(beam, ply)
    beam.keys[place] = key
    return place


@inline_kernel
def _entry_value(beam: Beam, ply: int) -> int:
    """Returns the value that a node has to beat to enter the beam."""
    return int(beam.values[ply, _worst(beam, ply)]) if beam.sizes[ply] == len(beam.keys) else NEVER


@kernel
def _expand(problem: Problem, beam: Beam, ply: int, parent: int, start: Move, spare: int) -> None:
    """Offers the beam at `ply` every placement of one piece on one node of the ply before."""
    node, stack = beam.nodes[ply - 1, parent], beam.scratch
    count = generate(node, start, True, beam.poses, beam.moves)
    beam.roots.counts[RATED] += count
    bar = _entry_value(beam, ply)
    for code in beam.moves[:count]:
        move = unpack(code)
        copy(node, stack)
        rows = popcount(lock(stack, move.piece, move.rotation, move.column, move.level))
        perfect = rows > 0 and occupied_rows(stack) == 0
        points = points_for(rows, move.spin, node[CHAIN] != 0, node[COMBO], perfect)
        chain = chain_after(rows, move.spin, node[CHAIN] != 0)
        earned = node[EARNED] + UNIT * points + rate_move(problem.weights, move.piece, move.spin, rows)
        if node[LINES] + rows < problem.lines_left and _dies(problem, stack, move, ply, spare):
            earned += LOST
        value = (
            earned
            + rate_reserves(problem.weights, spare, chain)
            + rate_stack(problem.weights, stack, problem.height)
        )

        root = add_root(beam.roots, code) if ply == 1 else node[ROOT]
        credit_root(beam.roots, root, ply, value)
        if value <= bar:
            continue
        copy(node, stack)
        lock(stack, move.piece, move.rotation, move.column, move.level)
        place = _place_for(beam, ply, stack, 2 * spare + chain, value)
        if place >= 0:
            child = beam.nodes[ply, place]
            copy(stack, child)
            child[SPARE], child[CHAIN], child[COMBO] = spare, chain, node[COMBO] + 1 if rows else 0
            child[LINES], child[EARNED] = node[LINES] + rows, earned
            child[ROOT], child[PARENT], child[MOVE] = root, parent, code
            beam.values[ply, place] = value
            bar = _entry_value(beam, ply)


@inline_kernel
def _dies(problem: Problem, stack: Stack, move: Move, ply: int, spare: int) -> bool:
    """Returns whether the move locks out, or blocks a piece that may appear next."""
    if move.level + BOX - MARGIN <= problem.height and occupied_rows(stack) >> problem.height == 0:
        return False
    if locks_out(move, problem.height):
        return True
    coming = problem.pieces[ply]
    blocks_spare = spare != NO_PIECE and entry(stack, spare, problem.height).level < 0
    return blocks_spare or (coming != NO_PIECE and entry(stack, coming, problem.height).level < 0)


@kernel
def search(problem: Problem, beam: Beam) -> tuple[int, int]:
    """Searches from the root, and returns the ply and place of the best node at the deepest ply reached."""
    beam.sizes[:] = 0
    beam.roots.counts[:] = 0
    beam.sizes[0] = 1
    deepest = 0
    for ply in range(1, problem.plies + 1):
        for parent in range(beam.sizes[ply - 1]):
            node = beam.nodes[ply - 1, parent]
            for swapped in range(2):
                piece, spare = problem.pieces[ply - 1], node[SPARE]
                if swapped:
                    piece, spare = spare, piece
                start = starting_move(
                    node, piece, spare, swapped, ply, problem.falling, problem.may_hold, problem.height
                )
                if start.level >= 0:
                    _expand(problem, beam, ply, parent, start, spare)
                if ply == 1 and not swapped:
                    beam.roots.counts[UNHELD_ROOTS] = beam.roots.counts[ROOTS]
        if beam.sizes[ply] == 0:
            break
        deepest = ply
    best = 0
    for place in range(beam.sizes[deepest]):
        if beam.values[deepest, place] > beam.values[deepest, best]:
            best = place
    return deepest, best
