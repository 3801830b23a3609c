"""Rounds of self-play and fitting, and the test game that shows how far they have come."""

import numpy as np

from ai.kernels.chance import new_stream
from ai.training.weights import Arrays, Weights
from ai.ultimate.kernels.fitting import SAMPLE, Floats
from ai.ultimate.kernels.network import new_evaluator
from ai.ultimate.kernels.position import final_result, is_over, pack, play
from ai.ultimate.kernels.search import new_search, search_root
from ai.ultimate.kernels.self_play import SelfPlay, play_game
from ai.ultimate.learning import SCALES, Learner, first_weights, layers_of, rounded
from ai.ultimate.mcts_search import MctsSearch
from ai.ultimate.weights_file import network_of, read_layers
from games.chance import Chance
from games.ultimate import GAME

_TEST_PLAYOUTS = 200
_TEST_EXPLORATION = 1.0
_SMALL_TABLE_NODES = 20_000
_NO_LIMIT = 2**62
_BATCH = 1024
_SAMPLES_KEPT = 2**18
_USES_PER_SAMPLE = 2
_UNROUNDED = "unrounded_"


class Training:
    """Everything that a round draws follows from the seed and the round's number."""

    def __init__(
        self, rules: str, self_play: SelfPlay, games: int, seed: int, resumed: Weights | None
    ) -> None:
        self._start = pack(GAME.rules.start(Chance(seed), rules=rules))
        self._self_play, self._games, self._seed = self_play, games, seed
        self._samples, self._played = np.zeros(_SAMPLES_KEPT, SAMPLE), 0
        self._learner = Learner(_restored(resumed) if resumed else first_weights(np.random.default_rng(seed)))
        self._adopt_weights()
        # Compiling is no part of the first round's time.
        play_game(self._search, self._start, self_play, new_stream(seed), self._samples, 0)
        Learner(self._learner.weights).fit(self._samples[:1], 0.0)
        self.play_test_game(0)

    def train_round(self, number: int, rate: float) -> None:
        stream, before = new_stream(self._seed, number), self._played
        for _ in range(self._games):
            self._played = play_game(
                self._search, self._start, self._self_play, stream, self._samples, self._played
            )
        rng = np.random.default_rng([self._seed, number])
        for _ in range(_USES_PER_SAMPLE * (self._played - before) // _BATCH):
            self._learner.fit(
                self._samples.take(rng.integers(min(self._played, _SAMPLES_KEPT), size=_BATCH)), rate
            )
        self._adopt_weights()

    def _adopt_weights(self) -> None:
        self.layers = rounded(self._learner.weights)
        self._search = new_search(new_evaluator(network_of(self.layers)), _SMALL_TABLE_NODES)
        self._search.state["node_limit"] = _NO_LIMIT

    def play_test_game(self, number: int) -> float:
        """Returns the network's score in one game against MCTS, which it starts in every other round."""
        opponent = MctsSearch(_TEST_PLAYOUTS, _TEST_EXPLORATION)
        position, our_turn = self._start, number % 2 == 0
        while not is_over(position):
            if our_turn:
                search_root(self._search, position, 1)
                move = int(self._search.state["best_move"])
            else:
                move = opponent.choose(position, self._seed + number)
            position, our_turn = play(position, move), not our_turn
        return (1 + (1 if our_turn else -1) * final_result(position)) / 2

    def checkpoint(self) -> Arrays:
        unrounded = {_UNROUNDED + name: array for name, array in layers_of(self._learner.weights).items()}
        return {**self.layers, **unrounded}


def _restored(weights: Weights) -> Floats:
    """Returns a checkpoint's weights, or else the rounded ones that an agent plays with."""
    if _UNROUNDED + "inputs" in weights.arrays:
        layers = read_layers(weights, np.float32, _UNROUNDED)
    else:
        layers = {name: layer / SCALES[name] for name, layer in read_layers(weights, np.int16).items()}
    return np.concatenate([*layers.values()], dtype=np.float32)
