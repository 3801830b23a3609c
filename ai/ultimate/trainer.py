"""Trains the champion's network."""

from collections import deque
from collections.abc import Mapping
from statistics import fmean
from typing import TYPE_CHECKING, Any

from ai.parameters import param
from ai.training.trainer import Progress, Trainer

if TYPE_CHECKING:
    from ai.training.weights import Arrays, Weights

GAMES_PER_ROUND = 128
_MAX_HALVINGS = 6
_TEST_GAMES_AVERAGED = 40


class ChampionTrainer(Trainer):
    """The network starts from random weights and plays itself with a shallow search. After every 128 games
    it is nudged towards what the search, and the rest of each game, showed its positions to be worth
    (temporal-difference learning). The curve is its score in its last 40 test games, looking just one move
    ahead, against Monte Carlo tree search with 200 playouts a move.
    """

    step_unit = "games"
    score_unit = "% against MCTS"
    default_steps = 409_600
    slowest_pace = 2 * GAMES_PER_ROUND

    learning_rate: float = param(0.002, low=1e-6, high=0.1, help="The size of a step at first")
    half_life: int = param(90_000, low=100, high=10**9, help="Games after which the learning rate has halved")
    depth: int = param(3, low=1, high=6, help="Moves that self-play looks ahead")
    exploration: float = param(0.08, low=0, high=1, help="The share of moves played at random")
    trace: float = param(0.4, low=0, high=1, help="Lambda: how much later moves count in a position's target")

    def begin(self, settings: Mapping[str, Any], seed: int, resumed: "Weights | None") -> None:
        from ai.ultimate.kernels.self_play import SelfPlay
        from ai.ultimate.training import Training

        self_play = SelfPlay(self.depth, self.exploration, self.trace)
        self._training = Training(settings["rules"], self_play, GAMES_PER_ROUND, seed, resumed)
        self._games = resumed.header.steps if resumed else 0
        self._scores: deque[float] = deque(maxlen=_TEST_GAMES_AVERAGED)

    def advance(self, steps: int) -> Progress:
        # Whole rounds, so that a seed gives the same weights however a run is sliced.
        rounds = max(1, steps // GAMES_PER_ROUND)
        for _ in range(rounds):
            rate = self.learning_rate * 0.5 ** min(self._games / self.half_life, _MAX_HALVINGS)
            number = self._games // GAMES_PER_ROUND
            self._training.train_round(number, rate)
            self._scores.append(self._training.play_test_game(number))
            self._games += GAMES_PER_ROUND
        return Progress(rounds * GAMES_PER_ROUND, 100 * fmean(self._scores))

    def weights(self) -> "Arrays":
        return self._training.layers

    def checkpoint(self) -> "Arrays":
        return self._training.checkpoint()
