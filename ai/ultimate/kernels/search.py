"""Alpha-beta over the network, with principal-variation windows, late-move reductions and futility.

A node is one move judged. No shortcut is taken once the depth covers every free cell, so such a search
is exact; and no shortcut ever yields a winning or losing score, so those are proofs at any depth.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.ultimate.kernels.network import (
    HIDDEN,
    MAX_SCORE,
    Network,
    Shorts,
    evaluate,
    sum_afresh,
    sum_after_move,
)
from ai.ultimate.kernels.position import (
    MOVES,
    Position,
    can_win_now,
    count_free,
    final_result,
    is_dead_draw,
    is_over,
    list_moves,
    play,
)
from ai.ultimate.kernels.table import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    Entry,
    Table,
    key_of,
    look_up,
    new_table,
    store,
)

WIN = 30_000
"""Less the plies from the root to the end of the game."""
PROVEN = WIN - 2 * MOVES
INFINITY = WIN + 1
UNSETTLED = WIN + 2

NODES, NODE_LIMIT, BEST_MOVE, BEST_SCORE = range(4)
_MOVER, _OPPONENT = range(2)
_MOVE_BITS = 7
_MOVE_MASK = 2**_MOVE_BITS - 1

_FUTILITY_PER_PLY = 50
_GAP_PER_REDUCTION = 60
_LATE_RANK = 3


class Search(NamedTuple):
    network: Network
    table: Table
    sums: Shorts
    """By ply: the hidden sums as the mover sees them, and as the opponent does."""
    moves: NDArray[np.int64]
    """By ply: each move, with its static score in the higher bits."""
    status: NDArray[np.int64]


def new_search(network: Network, node_limit: int) -> Search:
    sums, moves = np.zeros((MOVES + 1, 2, HIDDEN), np.int16), np.zeros((MOVES, MOVES), np.int64)
    return Search(network, new_table(node_limit), sums, moves, np.array([0, node_limit, 0, 0], np.int64))


@inline_kernel
def settled_score(position: Position, ply: int) -> int:
    """Returns the mover's score if it is plain without a search, and otherwise UNSETTLED."""
    if is_over(position):
        return final_result(position) * (WIN - ply)
    if can_win_now(position):
        return WIN - ply - 1
    return 0 if is_dead_draw(position) else UNSETTLED


@inline_kernel
def _out_of_nodes(search: Search) -> bool:
    return bool(search.status[NODES] > search.status[NODE_LIMIT])


@inline_kernel
def _carry_sums(search: Search, before: Position, after: Position, move: int, ply: int, side: int) -> None:
    old, new = search.sums[ply, 1 - side], search.sums[ply + 1, side]
    sum_after_move(search.network.inputs, old, new, before, after, move // 9, side == _MOVER)


@kernel
def _static_score(search: Search, position: Position, ply: int, enough: int) -> tuple[int, int]:
    """Scores moves by the network alone until one is `enough`. Returns how many, and the best score."""
    moves, best = search.moves[ply], -INFINITY
    count = list_moves(position, moves)
    for index in range(count):
        move = moves[index]
        after = play(position, move)
        reply = settled_score(after, ply + 1)
        if reply == UNSETTLED:
            _carry_sums(search, position, after, move, ply, _MOVER)
            reply = evaluate(search.network, search.sums[ply + 1, _MOVER], after.board)
        moves[index] = -reply << _MOVE_BITS | move
        best = max(best, -reply)
        if best >= enough:
            count = index + 1
            break
    search.status[NODES] += count
    return count, best


@inline_kernel
def _take_next(moves: NDArray[np.int64], rank: int, count: int, favourite: int) -> tuple[int, int]:
    """Returns the favourite, or else the best-looking move left, and its score. A cut spares the sort."""
    chosen = rank
    for index in range(rank, count):
        if moves[index] & _MOVE_MASK == favourite:
            chosen = index
            break
        if moves[index] > moves[chosen]:
            chosen = index
    moves[rank], moves[chosen] = moves[chosen], moves[rank]
    return moves[rank] & _MOVE_MASK, moves[rank] >> _MOVE_BITS


@inline_kernel
def shifted_proof(score: int, plies: int) -> int:
    """Returns a proof as seen from so many plies further up. The table counts from the position."""
    return score - plies if score >= PROVEN else score + plies if score <= -PROVEN else score


@inline_kernel
def _answers(entry: Entry, score: int, alpha: int, beta: int) -> bool:
    return bool((entry.bound & AT_LEAST and score >= beta) or (entry.bound & AT_MOST and score <= alpha))


@inline_kernel
def _reduction(depth: int, rank: int, gap: int) -> int:
    """Returns the plies to take off a first try: more for a late move that looks far from the best."""
    return max(0, min(1 + int(rank >= _LATE_RANK) + gap // _GAP_PER_REDUCTION, depth // 2, depth - 2))


@kernel
def _alphabeta(search: Search, position: Position, depth: int, alpha: int, beta: int, ply: int) -> int:
    if depth == 1 and ply > 0:
        return _static_score(search, position, ply, beta)[1]
    key = key_of(position)
    entry = look_up(search.table, key)
    if ply > 0 and entry.depth >= depth and _answers(entry, shifted_proof(entry.score, ply), alpha, beta):
        return shifted_proof(entry.score, ply)

    count, best_glance = _static_score(search, position, ply, max(beta, PROVEN))
    selective = depth < count_free(position)
    margin = _FUTILITY_PER_PLY * (depth - 1)
    best, best_move, bound = -INFINITY, entry.move, AT_MOST
    for rank in range(count):
        move, static = _take_next(search.moves[ply], rank, count, entry.move)
        after = play(position, move)
        if depth == 1 or settled_score(after, ply + 1) != UNSETTLED:
            score = static
        elif selective and static + margin <= alpha <= MAX_SCORE:
            score = static + margin
        else:
            for side in (_MOVER, _OPPONENT):
                _carry_sums(search, position, after, move, ply, side)
            reduction = _reduction(depth, rank, best_glance - static) if selective else 0
            # A later move has to beat the best in a null window, first at a reduced depth, to earn more.
            if rank > 0:
                score = -_alphabeta(search, after, depth - 1 - reduction, -alpha - 1, -alpha, ply + 1)
            if rank == 0 or (score > alpha and (reduction > 0 or score < beta)):
                score = -_alphabeta(search, after, depth - 1, -beta, -alpha, ply + 1)
            if _out_of_nodes(search):
                if ply == 0 and rank > 0 and best <= -PROVEN:  # Unlike those before, this move may not lose.
                    search.status[BEST_MOVE], search.status[BEST_SCORE] = move, static
                return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            if ply == 0:
                search.status[BEST_MOVE], search.status[BEST_SCORE] = move, score
            if score >= beta:
                bound = AT_LEAST
                break
    store(search.table, key, Entry(shifted_proof(best, -ply), depth, bound, best_move))
    return best


@kernel
def search_root(search: Search, root: Position, depth: int) -> int:
    """Returns the mover's score in an unfinished game. It means nothing once NODES passes NODE_LIMIT."""
    for side in (_MOVER, _OPPONENT):
        sum_afresh(search.network.inputs, search.sums[0, side], root, side == _MOVER)
    # Numba would compile a variant for literal arguments, and cannot cache recursion between variants.
    alpha, beta, ply = int(np.int64(-INFINITY)), int(np.int64(INFINITY)), int(np.int64(0))
    return _alphabeta(search, root, depth, alpha, beta, ply)
