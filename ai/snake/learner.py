"""What `q-learning` and `neuroevolution` share: choosing weights, sensing the board and showing a choice."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ai.agent import Agent, Decision
from ai.insight import Candidate, Insight, Shape
from ai.parameters import param
from ai.snake.moves import CLOCKWISE, WARM_UP, SnakeTurn
from ai.snake.sensors import SENSOR_SETS, SensorSet
from ai.training.trainer import Trainer
from games.errors import InputError
from games.grid import OFFSETS, Direction
from games.rules import Settings
from games.snake.state import SnakeState

if TYPE_CHECKING:
    from ai.snake.kernels.senses import Senses
    from ai.training.weights import Weights

AUTO = "auto"
SHIPPED = Path(__file__).with_name("weights")
_TURN_NAMES = ("turning to its left", "going straight", "turning to its right")


class Learner(Agent):
    game = "snake"
    name: ClassVar[str]

    weights: str = param("", help="Weights saved in the lab; empty for those that come with the arcade")
    sensors: str = param(
        AUTO,
        choices=(AUTO, *SENSOR_SETS),
        help="What it perceives; auto follows its weights, or is rich",
    )

    def prepare(self) -> None:
        from ai.snake.kernels.senses import new_senses
        from ai.training.weights import load_weights

        if self.weights:
            weights = load_weights(Path(self.weights), self.game, self.name)
        else:
            weights = _shipped(self.name, self.shipped_variant())
        self._sensors = self.use_weights(weights)
        self.check_parameter(weights, "sensors", self._sensors.name)
        self._senses = new_senses(self._sensors, WARM_UP.width, WARM_UP.height)
        self._weigh(WARM_UP)

    def shipped_variant(self) -> str:
        return "rich" if self.sensors == AUTO else self.sensors

    def check_parameter(self, weights: "Weights", parameter: str, trained: object) -> None:
        """Refuses a parameter that contradicts the weights."""
        wanted = getattr(self, parameter)
        if wanted not in (AUTO, trained):
            raise InputError(f"{weights.path.name} was trained with {parameter}={trained}, not {wanted}")

    @abstractmethod
    def use_weights(self, weights: "Weights") -> SensorSet:
        """Takes the weights for its own, and returns the sensors that they need. Raises InputError."""

    @abstractmethod
    def values(self, senses: "Senses", situation: int) -> Sequence[float]:
        """Returns the worth of turning left, going straight and turning right."""

    @abstractmethod
    def explain(self, turn: str, value: float) -> Insight:
        """Returns what is particular to this learner about the choice that it just made."""

    def decide(self, turn: SnakeTurn) -> Decision:
        values = self._weigh(turn.state)
        action = max(values, key=values.__getitem__)
        if not turn.explain:
            return Decision(action)
        insight = replace(
            self.explain(_TURN_NAMES[list(values).index(action)], values[action]),
            candidates=[Candidate(way, value) for way, value in values.items()],
            plan=[action],
            shapes=[value_arrow(turn.state, way, values, way == action) for way in values],
            features=dict(zip(self._sensors.readings, self._senses.readings.tolist(), strict=True)),
            work={"depth": 1, "nodes": len(values)},
        )
        return Decision(action, insight)

    def _weigh(self, state: SnakeState) -> dict[Direction, float]:
        from ai.snake.kernels.board import WAYS, fits, load_state
        from ai.snake.kernels.senses import new_senses, perceive

        if not fits(self._senses.board, state):
            self._senses = new_senses(self._sensors, state.width, state.height)
        load_state(self._senses.board, state)
        heading, situation = perceive(self._senses)
        values = self.values(self._senses, situation)
        return {CLOCKWISE[(heading + turn - 1) % WAYS]: value for turn, value in enumerate(values)}


class LearnerTrainer(Trainer):
    score_unit = "apples"
    default_settings = {"width": 10, "height": 10}

    sensors: str = param(
        "rich",
        choices=tuple(SENSOR_SETS),
        help="basic sees one cell around; rich sees room and its tail",
    )

    def check_resumed(self, resumed: "Weights", **trained: object) -> None:
        """Refuses to carry on with parameters that the weights' shapes do not allow."""
        for parameter, value in trained.items():
            if (wanted := getattr(self, parameter)) != value:
                raise InputError(
                    f"{resumed.path.name} has {parameter}={value}, so it cannot go on with {wanted}"
                )


def best_score(resumed: "Weights", settings: Settings) -> float:
    """Returns the exam score of a checkpoint's best weights, unless that was on another board."""
    if "best_score" not in resumed.arrays or resumed.header.settings != settings:
        return -1.0
    return float(resumed.array("best_score", "float64", (1,))[0])


@lru_cache
def _shipped(agent: str, variant: str) -> "Weights":
    from ai.training.weights import load_weights

    return load_weights(SHIPPED / f"{agent}-{variant}.npz", Learner.game, agent)


def value_arrow(state: SnakeState, way: Direction, values: dict[Direction, float], is_chosen: bool) -> Shape:
    (row, column), (rows, columns) = divmod(state.head_number, state.width), OFFSETS[way]
    low, high = min(values.values()), max(values.values())
    tone = "danger" if state.landing(way) is None else "best" if is_chosen else "option"
    # An arrow at a wall stops at the board's edge.
    reach = 1 if way in state.grid.exits[state.head_number] else 0.5
    return {
        "kind": "arrow",
        "from": (row, column),
        "to": (row + reach * rows, column + reach * columns),
        "weight": (values[way] - low) / (high - low) if high > low else 1,
        "tone": tone,
    }
