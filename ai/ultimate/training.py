"""Rounds of self-play and fitting, and the test game that shows how far they have come."""

import numpy as np

from ai.kernels.chance import new_stream
from ai.training.weights import Arrays, Weights
from ai.ultimate.analysis import network_from
from ai.ultimate.kernels.position import final_result, is_over, pack, play
from ai.ultimate.kernels.search import BEST_MOVE, NODE_LIMIT, new_search, search_root
from ai.ultimate.kernels.self_play import SelfPlay, new_samples, play_game
from ai.ultimate.learning import SCALES, Floats, Learner, first_weights, quantised
from ai.ultimate.mcts_search import MctsSearch
from games.chance import Chance
from games.ultimate import GAME

_TEST_PLAYOUTS = 200
_TEST_EXPLORATION = 1.0
_SMALL_TABLE_NODES = 20_000
_NO_LIMIT = 2**62
_UNROUNDED = "unrounded_"


class Training:
    """Everything that a round draws follows from the seed and the round's number."""

    def __init__(
        self, rules: str, self_play: SelfPlay, games: int, seed: int, resumed: Weights | None
    ) -> None:
        self._start = pack(GAME.rules.start(Chance(seed), rules=rules))
        self._self_play, self._games, self._seed = self_play, games, seed
        self._samples = new_samples(games)
        self._learner = Learner(_restored(resumed) if resumed else first_weights(np.random.default_rng(seed)))
        self.network = quantised(self._learner.weights)
        self._search = new_search(self.network, _SMALL_TABLE_NODES)
        self._search.status[NODE_LIMIT] = _NO_LIMIT
        # Compiling is no part of the first round's time.
        play_game(self._search, self._start, self_play, new_stream(seed), self._samples, 0)
        self.play_test_game(0)

    def train_round(self, number: int, rate: float) -> None:
        stream, count = new_stream(self._seed, number), 0
        for _ in range(self._games):
            count = play_game(self._search, self._start, self._self_play, stream, self._samples, count)
        self._learner.fit(self._samples, count, rate, np.random.default_rng([self._seed, number]))
        self.network = quantised(self._learner.weights)
        self._search = self._search._replace(network=self.network)

    def play_test_game(self, number: int) -> float:
        """Returns the network's score in one game against MCTS, which it starts in every other round."""
        opponent = MctsSearch(_TEST_PLAYOUTS, _TEST_EXPLORATION)
        position, our_turn = self._start, number % 2 == 0
        while not is_over(position):
            if our_turn:
                search_root(self._search, position, 1)
                move = int(self._search.status[BEST_MOVE])
            else:
                move = opponent.choose(position, self._seed + number)
            position, our_turn = play(position, move), not our_turn
        return (1 + (1 if our_turn else -1) * final_result(position)) / 2

    def checkpoint(self) -> Arrays:
        unrounded = {_UNROUNDED + name: array for name, array in self._learner.weights.items()}
        return {**self.network._asdict(), **unrounded}


def _restored(weights: Weights) -> dict[str, Floats]:
    """Returns a checkpoint's weights, or else the rounded ones that an agent plays with."""
    return {
        name: weights.array(_UNROUNDED + name, np.float32, rounded.shape).copy()
        if _UNROUNDED + name in weights.arrays
        else (rounded / SCALES[name]).astype(np.float32)
        for name, rounded in network_from(weights)._asdict().items()
    }
