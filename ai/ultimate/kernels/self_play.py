"""Games of the network against itself, as positions with the values that it should have given them."""

import math
from typing import NamedTuple

from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import kernel
from ai.ultimate.kernels.features import board_pattern, overall_patterns
from ai.ultimate.kernels.fitting import Samples
from ai.ultimate.kernels.network import SCORE_SCALE
from ai.ultimate.kernels.position import Position, list_moves, play
from ai.ultimate.kernels.search import UNSETTLED, Search, search_root, settled_score

_MAX_RANDOM_OPENING_MOVES = 9


class SelfPlay(NamedTuple):
    depth: int
    exploration: float
    trace: float


@kernel
def play_game(
    search: Search, position: Position, self_play: SelfPlay, stream: Stream, samples: Samples, first: int
) -> int:
    """Writes one game's samples from index `first`, going round at the end, and returns the next index."""
    search.table[:] = 0
    opening_ends = first + pick_index(stream, _MAX_RANDOM_OPENING_MOVES + 1)
    index, moves = first, search.state.moves[0]
    # No search ever judges the empty grid, so it needs no sample.
    position = play(position, moves[pick_index(stream, list_moves(position, moves))])
    while settled_score(position, 0) == UNSETTLED:
        score = search_root(search, position, self_play.depth)
        move = search.state.best_move
        if index < opening_ends or random(stream) < self_play.exploration:
            move = moves[pick_index(stream, list_moves(position, moves))]
        sample = samples[index % len(samples)]
        for board in range(9):
            sample.patterns[board] = board_pattern(position, board)
        for place, pattern in enumerate(overall_patterns(position)):
            sample.patterns[9 + place] = pattern
        sample.board, sample.target = position.board, math.tanh(score / SCORE_SCALE)
        sample.followed = move == search.state.best_move
        position = play(position, move)
        index += 1

    # TD(lambda): each value leans on those that came after it, but not across a random move.
    for later in range(index - 1, first, -1):
        sample = samples[(later - 1) % len(samples)]
        if sample.followed:
            sample.target += self_play.trace * (-samples[later % len(samples)].target - sample.target)
    return index
