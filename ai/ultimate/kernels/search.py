"""Alpha-beta over the network, with principal-variation windows, late-move reductions and futility.

A node is one move judged. No shortcut is taken once the depth covers every free cell, so such a search
is exact; and no shortcut ever yields a winning or losing score, so those are proofs at any depth.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import trailing_zeros
from ai.ultimate.kernels.network import HIDDEN, MAX_SCORE, Evaluator, cached_board, evaluate, sum_other_boards
from ai.ultimate.kernels.position import (
    MOVES,
    Position,
    can_win_now,
    count_free,
    final_result,
    free_cells,
    is_dead_draw,
    is_over,
    play,
    play_cell,
    playable_boards,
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
    remember,
)
from ai.ultimate.kernels.vectors import Record, new_record

WIN = 30_000
"""Less the plies from the root to the end of the game."""
PROVEN = WIN - 2 * MOVES
INFINITY = WIN + 1
UNSETTLED = WIN + 2

_MOVE_BITS = 7
_MOVE_MASK = 2**_MOVE_BITS - 1

_FUTILITY_PER_PLY = 50
_FIRST_LEAD, _LEAD_PER_PLY = 40, 30
"""A move that looks this much better than is needed ends a null-window search."""
_GAP_PER_REDUCTION = 28
_LOGS = np.log(np.maximum(1, np.arange(MOVES + 1)))
_LATENESS = np.rint(_GAP_PER_REDUCTION * (1 + 0.3 * np.outer(_LOGS, _LOGS[1:]))).astype(np.int16)
"""By depth and rank: what being late adds to a move's gap from the best."""

_STATE = np.dtype(
    [
        ("other_boards", np.int16, HIDDEN),
        ("moves", np.int64, (MOVES, MOVES)),  # By ply: each move, with its static score in the higher bits.
        ("killers", np.int64, (2, 9)),  # By side and board: the cell that last was enough, as a bit.
        ("noise", np.int64, MOVES),  # By first move: what is added to the network's scores after it.
        *((name, np.int64) for name in ("nodes", "node_limit", "first_move", "best_move", "best_score")),
    ]
)


class Search(NamedTuple):
    evaluator: Evaluator
    state: Record
    table: Table
    earlier: Table
    """The table of the search for the last move, which is only read."""


def new_search(evaluator: Evaluator, node_limit: int, earlier: Table | None = None) -> Search:
    state = new_record(_STATE)
    state["node_limit"] = node_limit
    return Search(evaluator, state, new_table(node_limit), new_table(0) if earlier is None else earlier)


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
    return bool(search.state.nodes > search.state.node_limit)


@inline_kernel
def shifted_proof(score: int, plies: int) -> int:
    """Returns a proof as seen from so many plies further up. Table and cache count from the position."""
    return score - plies if score >= PROVEN else score + plies if score <= -PROVEN else score


@kernel
def _static_score(search: Search, position: Position, key: int, ply: int, enough: int) -> tuple[int, int]:
    """Scores moves by the network alone until one is `enough`. Returns how many, and the best score."""
    evaluator, state = search.evaluator, search.state
    boards, count, best = playable_boards(position), 0, -INFINITY
    quiet = ~(position.closed | position.their_threats)
    while boards and best < enough:
        board = trailing_zeros(boards)
        boards &= boards - 1
        cells, cached, is_summed = free_cells(position, board), cached_board(evaluator, key ^ board), False
        while cells and best < enough:
            cell = trailing_zeros(cells & state.killers[ply & 1, board] or cells & quiet or cells)
            cells ^= 1 << cell
            if not cached.known >> cell & 1:
                after = play_cell(position, board, cell)
                reply = settled_score(after, 1)
                if reply == UNSETTLED:
                    if not is_summed:
                        sum_other_boards(evaluator, after, board, state.other_boards)
                        is_summed = True
                    reply = evaluate(evaluator, after, board, state.other_boards)
                cached.scores[cell] = -reply
                cached.known |= 1 << cell
            move, score = 9 * board + cell, shifted_proof(int(cached.scores[cell]), ply)
            if 0 < abs(score) < PROVEN:
                score += state.noise[state.first_move if ply else move] * (-1 if ply & 1 else 1)
            if score >= enough:
                state.killers[ply & 1, board] = 1 << cell
            state.moves[ply, count] = score << _MOVE_BITS | move
            best, count = max(best, score), count + 1
    state.nodes += count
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
def recall(search: Search, key: int, depth: int) -> Entry:
    """Returns the table's entry. If that falls short of `depth`, a deeper one from the last move will do."""
    entry = look_up(search.table, key)
    if entry.depth < depth:
        earlier = look_up(search.earlier, key)
        if earlier.depth > entry.depth:
            return earlier
    return entry


@inline_kernel
def _answers(entry: Entry, score: int, alpha: int, beta: int) -> bool:
    return bool((entry.bound & AT_LEAST and score >= beta) or (entry.bound & AT_MOST and score <= alpha))


@inline_kernel
def _reduction(depth: int, rank: int, gap: int) -> int:
    """Returns the plies to take off a first try: more for a late move that looks far from the best."""
    return min(int(_LATENESS[depth, rank] + gap) // _GAP_PER_REDUCTION, depth * 4 // 5, depth - 2)


@kernel
def _alphabeta(search: Search, position: Position, depth: int, alpha: int, beta: int, ply: int) -> int:
    state, key = search.state, key_of(position)
    if depth == 1 and ply > 0:
        return _static_score(search, position, key, ply, beta)[1]
    entry = recall(search, key, depth)
    if ply > 0 and entry.depth >= depth and _answers(entry, shifted_proof(entry.score, ply), alpha, beta):
        remember(search.table, key, entry)
        return shifted_proof(entry.score, ply)

    selective = depth < count_free(position)
    may_stop_early = selective and beta == alpha + 1 and abs(beta) < MAX_SCORE
    lead, margin = _FIRST_LEAD + _LEAD_PER_PLY * (depth - 1), _FUTILITY_PER_PLY * (depth - 1)
    enough = beta + lead if may_stop_early else max(beta, PROVEN)
    count, best_glance = _static_score(search, position, key, ply, enough)
    if may_stop_early and best_glance >= enough:
        return best_glance if best_glance >= PROVEN else best_glance - lead

    best, best_move, bound = -INFINITY, entry.move, AT_MOST
    for rank in range(count):
        move, static = _take_next(state.moves[ply], rank, count, entry.move)
        if selective and static > -PROVEN and static + margin <= alpha <= MAX_SCORE:
            best = max(best, static + margin)
            if move == entry.move:
                continue
            break  # The moves that are left look no better.
        after, score = play(position, move), static
        if depth > 1 and settled_score(after, ply + 1) == UNSETTLED:
            if ply == 0:
                state.first_move = move
            reduction = _reduction(depth, rank, best_glance - static) if selective else 0
            # A later move has to beat the best in a null window, first at a reduced depth, to earn more.
            if rank > 0:
                score = -_alphabeta(search, after, depth - 1 - reduction, -alpha - 1, -alpha, ply + 1)
            if rank == 0 or (score > alpha and (reduction > 0 or score < beta)):
                score = -_alphabeta(search, after, depth - 1, -beta, -alpha, ply + 1)
            if _out_of_nodes(search):
                if ply == 0 and rank > 0 and best <= -PROVEN:  # Unlike those before, this move may not lose.
                    state.best_move, state.best_score = move, static
                return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            if ply == 0:
                state.best_move, state.best_score = move, score
            if score >= beta:
                bound = AT_LEAST
                break
    remember(search.table, key, Entry(shifted_proof(best, -ply), depth, bound, best_move))
    return best


@kernel
def search_root(search: Search, root: Position, depth: int) -> int:
    """Returns the mover's score in an unfinished game. It means nothing once the nodes pass their limit."""
    # Numba would compile a variant for literal arguments, and cannot cache recursion between variants.
    alpha, beta, ply = int(np.int64(-INFINITY)), int(np.int64(INFINITY)), int(np.int64(0))
    return _alphabeta(search, root, depth, alpha, beta, ply)
