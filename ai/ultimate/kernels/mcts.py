"""UCT with random playouts, and a solver that backs up wins and losses (Winands et al., 2008)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, pick_index
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tictactoe.bitboard import ALL_CELLS
from ai.ultimate.kernels.position import (
    ANY_BOARD,
    MOVES,
    Position,
    can_win_now,
    count_free,
    final_result,
    free_cells,
    is_over,
    list_moves,
    play,
    play_cell,
)

ROOT = 0
_NODES_PER_PLAYOUT = 8
"""Room enough in practice. A tree that is full stops growing, and its playouts go on."""
_UNTRIED = 1e6

_NTH_CELL = np.array(
    [sorted(range(9), key=lambda cell: not cells >> cell & 1) for cells in range(ALL_CELLS + 1)], np.int8
)

NODE = np.dtype(
    [
        ("mean", np.float32),  # Of the results for the side that made `move`.
        ("doubt", np.float32),  # 1 / sqrt(visits), kept so that selection takes no root.
        ("visits", np.int32),
        ("first_child", np.int32),
        ("children", np.int8),
        ("move", np.int8),
        ("proof", np.int8),  # The plies in which `move` wins; negative if it loses, 0 if unknown.
    ],
    align=True,
)


class Tree(NamedTuple):
    nodes: NDArray[np.void]
    size: NDArray[np.int64]
    path: NDArray[np.int64]
    moves: NDArray[np.int64]


def new_tree(playouts: int) -> Tree:
    nodes = np.zeros(playouts * _NODES_PER_PLAYOUT + 2 * MOVES, NODE)
    return Tree(nodes, np.ones(1, np.int64), np.zeros(MOVES + 1, np.int64), np.zeros(MOVES, np.int64))


@inline_kernel
def random_cell(position: Position, stream: Stream) -> tuple[int, int]:
    """Returns the board and the cell of a legal move, each move being equally likely."""
    board = position.board
    if board != ANY_BOARD:
        cells = free_cells(position, board)
        return board, int(_NTH_CELL[cells, pick_index(stream, popcount(cells))])
    board, index = 0, pick_index(stream, count_free(position))
    while index >= popcount(free_cells(position, board)):
        index -= popcount(free_cells(position, board))
        board += 1
    return board, int(_NTH_CELL[free_cells(position, board), index])


@kernel
def playout(position: Position, stream: Stream) -> int:
    """Returns the mover's result when both sides play at random, but never miss a winning move."""
    sign = 1
    while not is_over(position):
        if can_win_now(position):
            return sign
        board, cell = random_cell(position, stream)
        position = play_cell(position, board, cell)
        sign = -sign
    return sign * final_result(position)


@inline_kernel
def _expand(tree: Tree, parent: int, position: Position) -> None:
    first, count = tree.size[0], list_moves(position, tree.moves)
    tree.nodes[parent]["first_child"], tree.nodes[parent]["children"] = first, count
    tree.size[0] += count
    for index in range(count):
        tree.nodes[first + index]["move"] = tree.moves[index]
        tree.nodes[first + index]["doubt"] = _UNTRIED


@inline_kernel
def _select(tree: Tree, parent: int, exploration: float) -> int:
    node = tree.nodes[parent]
    urge = exploration * math.sqrt(math.log(node["visits"] + 2))
    best, best_bound = 0, -math.inf
    for index in range(node["first_child"], node["first_child"] + node["children"]):
        child = tree.nodes[index]
        bound = child["mean"] + urge * child["doubt"]
        if child["proof"] == 0 and bound > best_bound:
            best, best_bound = index, bound
    return best


@inline_kernel
def _proof_from_replies(tree: Tree, parent: int) -> int:
    """Returns what the replies prove: a move loses if any reply wins, and wins if every reply loses."""
    node = tree.nodes[parent]
    slowest_loss, all_lose = 0, True
    for index in range(node["first_child"], node["first_child"] + node["children"]):
        proof = int(tree.nodes[index]["proof"])
        if proof > 0:
            return -proof - 1
        all_lose &= proof < 0
        slowest_loss = max(slowest_loss, -proof)
    return slowest_loss + 1 if all_lose else 0


@inline_kernel
def _back_up(tree: Tree, depth: int, result: int, proof: int) -> None:
    for level in range(depth, -1, -1):
        node = tree.nodes[tree.path[level]]
        if proof and level < depth:
            proof = _proof_from_replies(tree, tree.path[level])
        node["proof"] = proof
        node["visits"] += 1
        node["mean"] += (result - node["mean"]) / node["visits"]
        node["doubt"] = 1 / math.sqrt(node["visits"])
        result = -result


@kernel
def grow(tree: Tree, root: Position, playouts: int, exploration: float, stream: Stream) -> tuple[int, int]:
    """Runs playouts until they are spent or the root is proven. Returns how many ran, and how deep."""
    if tree.nodes[ROOT]["children"] == 0:
        tree.nodes[ROOT]["proof"] = 0
        _expand(tree, ROOT, root)
    done = deepest = 0
    while done < playouts and tree.nodes[ROOT]["proof"] == 0:
        index, position, depth = ROOT, root, 0
        while tree.nodes[index]["children"]:
            index = _select(tree, index, exploration)
            position = play(position, int(tree.nodes[index]["move"]))
            depth += 1
            tree.path[depth] = index
            node = tree.nodes[index]
            ripe = node["visits"] > 0 and node["children"] == 0 and not is_over(position)
            if ripe and tree.size[0] + MOVES <= len(tree.nodes):
                _expand(tree, index, position)
        result = -playout(position, stream)
        proof = result if is_over(position) else -2 if can_win_now(position) else 0
        _back_up(tree, depth, result, proof)
        done, deepest = done + 1, max(deepest, depth)
    return done, deepest


@kernel
def transplant(source: Tree, root: int, target: Tree) -> None:
    """Copies what hangs from `root` into an empty tree of the same size, level by level."""
    target.nodes[ROOT] = source.nodes[root]
    index = 0
    while index < target.size[0]:
        node = target.nodes[index]
        for child in range(node["children"]):
            target.nodes[target.size[0] + child] = source.nodes[node["first_child"] + child]
        node["first_child"] = target.size[0]
        target.size[0] += node["children"]
        index += 1
