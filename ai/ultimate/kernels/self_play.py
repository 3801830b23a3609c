"""Games of the network against itself, as positions with the values that it should have given them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import kernel
from ai.ultimate.kernels.network import BOARDS, SCORE_SCALE, features
from ai.ultimate.kernels.position import MOVES, Position, list_moves, play
from ai.ultimate.kernels.search import BEST_MOVE, UNSETTLED, Search, search_root, settled_score

_MAX_RANDOM_OPENING_MOVES = 10


class SelfPlay(NamedTuple):
    depth: int
    exploration: float
    trace: float


class Samples(NamedTuple):
    features: NDArray[np.int64]
    boards: NDArray[np.int64]
    targets: NDArray[np.float32]
    followed: NDArray[np.bool_]
    """Whether the best move was the one played."""


def new_samples(games: int) -> Samples:
    room = games * MOVES
    features = np.zeros((room, BOARDS), np.int64)
    return Samples(features, np.zeros(room, np.int64), np.zeros(room, np.float32), np.zeros(room, np.bool_))


@kernel
def play_game(
    search: Search, position: Position, self_play: SelfPlay, stream: Stream, samples: Samples, first: int
) -> int:
    """Writes one game's samples from index `first`, and returns the index after them."""
    search.table[:] = 0
    opening_ends = first + pick_index(stream, _MAX_RANDOM_OPENING_MOVES + 1)
    index = first
    while settled_score(position, 0) == UNSETTLED:
        score = search_root(search, position, self_play.depth)
        move = search.status[BEST_MOVE]
        if index < opening_ends or random(stream) < self_play.exploration:
            move = search.moves[0, pick_index(stream, list_moves(position, search.moves[0]))]
        for board in range(BOARDS):
            samples.features[index, board] = features(position, board, True)
        samples.boards[index] = position.board
        samples.targets[index] = math.tanh(score / SCORE_SCALE)
        samples.followed[index] = move == search.status[BEST_MOVE]
        position = play(position, move)
        index += 1

    # TD(lambda): each value leans on those that came after it, but not across a random move.
    for earlier in range(index - 2, first - 1, -1):
        if samples.followed[earlier]:
            surprise = -samples.targets[earlier + 1] - samples.targets[earlier]
            samples.targets[earlier] += self_play.trace * surprise
    return index
