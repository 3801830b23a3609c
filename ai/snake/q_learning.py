"""The snake that learns a table of action values, and its trainer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ai.insight import Insight
from ai.parameters import param
from ai.snake.learner import Learner, LearnerTrainer, best_score
from ai.snake.sensors import SENSOR_SETS, TURNS, SensorSet
from ai.training.trainer import Progress
from games.rules import Settings

if TYPE_CHECKING:
    from ai.snake.kernels.q_learning import Rates
    from ai.snake.kernels.senses import Floats, Senses
    from ai.training.weights import Arrays, Weights

EXPLORATION_STEP_MOVES = 10_000
"""Exploration stays the same for this long, and then fades a little."""
EXPLORATION_HALF_LIFE_MOVES = 10_000
EARLY_MOVES = 3_000_000
EARLY_MOVES_PER_EXAM = 100_000
"""A young table changes the most, and some of its passing policies beat the one that it settles on."""
MOVES_PER_EXAM = 500_000
EXAM_GAMES = 200
_NO_LAST_GAME = 2**62


class QLearning(Learner):
    """Sums up the board in a few sensor readings, and looks them up in a table that holds the apples it
    expects from turning left, going straight and turning right. It takes the largest. The table was learnt
    by trial and error: after each move, its entry was nudged towards the reward plus the best entry that
    followed."""

    name = "q-learning"

    def use_weights(self, weights: "Weights") -> SensorSet:
        sensors, self._table = read_table(weights)
        return sensors

    def values(self, senses: "Senses", situation: int) -> Sequence[float]:
        return [float(value) for value in self._table[situation]]

    def explain(self, turn: str, value: float) -> Insight:
        return Insight(unit="apples", why=f"With these readings, {turn} has the largest Q: {value:.2f}.")


class QTrainer(LearnerTrainer):
    """Plays game after game, now and then trying a random turn, and nudges the value of each move towards
    what followed it: one for an apple, minus ten for dying. Exploration fades as it goes. At intervals
    the table sits an exam with no random turns, and the best so far is the one that is kept."""

    default_steps = 20_000_000
    slowest_pace = 100

    learning_rate: float = param(0.1, low=0.001, high=1, help="How far each move shifts its value")
    discount: float = param(0.8, low=0, high=0.999, help="What an apple one move later is worth")
    exploration: float = param(0.2, low=0, high=1, help="The share of random moves, at first")

    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        import numpy as np

        from ai.kernels.chance import new_stream
        from ai.snake.kernels.practice import new_practice

        sensors = SENSOR_SETS[self.sensors]
        self._table = np.zeros((sensors.situations, len(TURNS)), np.float32)
        self._best, self._best_score, self._moves = self._table, -1.0, 0
        if resumed:
            self._resume(resumed, settings)
        self._seed, self._stream = seed, new_stream(seed, _NO_LAST_GAME + self._moves)
        self._practice = new_practice(sensors, settings)
        self._exam = new_practice(sensors, settings)
        self._exam_apples: int | None = None
        self._began_at = self._moves
        self._practise(0)

    def _resume(self, resumed: "Weights", settings: Settings) -> None:
        sensors, best = read_table(resumed)
        self.check_resumed(resumed, sensors=sensors.name)
        learning = resumed.array("learning", "float32", best.shape) if "learning" in resumed.arrays else best
        self._table = learning.copy()
        self._best, self._best_score = best, best_score(resumed, settings)
        self._moves = resumed.header.steps

    def advance(self, steps: int) -> Progress:
        from ai.snake.kernels.practice import GAMES

        games_before = int(self._practice.counters[GAMES])
        made = apples = 0
        while made < steps:
            if self._exam_apples is None:
                moves, eaten = self._practise(
                    min(steps - made, EXPLORATION_STEP_MOVES - self._moves % EXPLORATION_STEP_MOVES)
                )
                made, apples = made + moves, apples + eaten
            else:
                made += self._sit_exam(steps - made, self._exam_apples)
        games = int(self._practice.counters[GAMES]) - games_before
        return Progress(made, apples / games if games else None)

    def _rates(self) -> "Rates":
        from ai.snake.kernels.q_learning import Rates

        age = self._moves - self._moves % EXPLORATION_STEP_MOVES
        return Rates(
            self.learning_rate,
            self.discount,
            self.exploration / (1 + age / EXPLORATION_HALF_LIFE_MOVES),
            self._seed + self._began_at,
        )

    def _practise(self, most: int) -> tuple[int, int]:
        from ai.snake.kernels.q_learning import learn

        moves, apples = learn(self._practice, self._table, self._rates(), self._stream, most, _NO_LAST_GAME)
        self._moves += moves
        interval = EARLY_MOVES_PER_EXAM if self._moves < EARLY_MOVES else MOVES_PER_EXAM
        if moves and self._moves % interval == 0:
            self._exam_apples = 0
        return moves, apples

    def _sit_exam(self, most: int, apples_so_far: int) -> int:
        from ai.snake.kernels.practice import GAMES
        from ai.snake.kernels.q_learning import learn

        exam = self._rates()._replace(learning_rate=0.0, exploration=0.0)
        moves, apples = learn(self._exam, self._table, exam, self._stream, most, EXAM_GAMES)
        self._exam_apples = apples_so_far + apples
        if self._exam.counters[GAMES] == EXAM_GAMES:
            if (score := self._exam_apples / EXAM_GAMES) >= self._best_score:
                self._best, self._best_score = self._table.copy(), score
            self._exam.counters[GAMES], self._exam_apples = 0, None
        return moves

    def weights(self) -> "Arrays":
        return {"q": self._best if self._best_score >= 0 else self._table}

    def checkpoint(self) -> "Arrays":
        import numpy as np

        return {**self.weights(), "learning": self._table, "best_score": np.array([self._best_score])}


def read_table(weights: "Weights") -> tuple[SensorSet, "Floats"]:
    table = weights.array("q", "float32", (None, len(TURNS)))
    for sensors in SENSOR_SETS.values():
        if len(table) == sensors.situations:
            return sensors, table
    raise weights.damaged(f"its table has {len(table):,} rows, which fits no set of sensors")
