"""The snake that learns what patterns of its body are worth, and its trainer."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.agent import Agent, Decision
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.snake.learner import SHIPPED, LearnerTrainer, value_arrow
from ai.snake.moves import CLOCKWISE, WARM_UP, SnakeTurn
from ai.snake.sensors import BASIC
from ai.training.trainer import Progress, Trainer
from games.chance import Chance, pick_index
from games.grid import OPPOSITE, Direction
from games.snake.state import MIN_SIDE, SnakeState

if TYPE_CHECKING:
    from ai.snake.kernels.senses import Floats
    from ai.training.weights import Arrays, Weights

NAME = "n-tuple"
IMPATIENCE = 0.6
OTHER_SIDES = range(MIN_SIDE, 45)
MOVES_PER_BOARD = 10_000
"""Training stays on a board for at least this long, and then until its game is over."""
HALF_RATE_MOVES = 4_000_000
"""The learning rate has halved after this many moves, and is a third after twice as many."""
LARGEST_WEIGHT = 60_000
"""Weights are stored in 16 bits, which hold little more."""


class NTuple(Agent):
    """Looks one move ahead, and takes the move after which it values the board the most. The value is a sum
    of learnt weights: one for each 3x3 pattern of its body, and a few for what it sees from its head. It has
    no cycle and no check that its tail is in reach. It learnt to fill the board from its own games."""

    game = "snake"

    weights: str = param("", help="Weights saved in the lab; empty for those that come with the arcade")
    impatience: float = param(
        IMPATIENCE, low=0, high=10, help="How much it leans towards an apple that is long overdue"
    )

    def prepare(self) -> None:
        self._weights = _load(Path(self.weights)) if self.weights else shipped_weights()
        self._fit(WARM_UP)
        self._weigh(WARM_UP)

    def decide(self, turn: SnakeTurn) -> Decision:
        log_odds = self._weigh(turn.state)
        action = max(log_odds, key=log_odds.__getitem__)
        return Decision(action, self._explain(turn.state, log_odds, action) if turn.explain else None)

    def _fit(self, state: SnakeState) -> None:
        from ai.snake.kernels.board import new_board
        from ai.snake.kernels.n_tuple import new_network

        self._board = new_board(state.width, state.height)
        self._network = new_network(self._weights, state.width, state.height, self.impatience)

    def _weigh(self, state: SnakeState) -> dict[Direction, float]:
        from ai.snake.kernels.board import fits, load_state
        from ai.snake.kernels.n_tuple import weigh_position

        if not fits(self._board, state):
            self._fit(state)
        load_state(self._board, state)
        # A position may claim a wait that would overflow in a kernel.
        weigh_position(self._network, self._board, min(state.idle_moves, 2**31))
        ways, heading = zip(CLOCKWISE, self._network.log_odds.tolist(), strict=True), state.heading
        return {way: log_odds for way, log_odds in ways if OPPOSITE[way] != heading}

    def _explain(self, state: SnakeState, log_odds: dict[Direction, float], action: Direction) -> Insight:
        values = {way: (1 + math.tanh(odds / 2)) / 2 for way, odds in log_odds.items()}
        parts = None
        if math.isfinite(log_odds[action]):
            parts = self._parts(CLOCKWISE.index(action))
            why = (
                f"Going {action} is worth {values[action]:.3f}, where a crash is 0 and a full board 1. "
                f"Its log-odds, {log_odds[action]:+.2f}, are the sum of the parts below."
            )
        else:
            why = f"Going {action} fills the board." if values[action] else "Every move is fatal."
        return Insight(
            candidates=[Candidate(way, value) for way, value in values.items()],
            unit="learnt value",
            plan=[action],
            why=why,
            shapes=[value_arrow(state, way, values, way == action) for way in values],
            features=parts,
            work={"depth": 1, "nodes": len(values)},
        )

    def _parts(self, way: int) -> dict[str, float]:
        from ai.snake.kernels.tuples import DISTANCE, GROUPS

        network = self._network
        weights = network.weights[network.tuples[way]].tolist()
        weights[DISTANCE] *= float(network.distances[way])
        remaining, urge = iter(weights), float(network.urges[way])
        return {
            "patterns of the body": float(network.log_odds[way]) - sum(weights) - urge,
            **{group: sum(islice(remaining, size)) for group, size in GROUPS.items()},
            "impatience": urge,
        }


class NTupleTrainer(Trainer):
    """Plays the move that it values the most, and shifts each position's value towards the values that
    followed: 0 for a crash or for going hungry too long, 1 for a full board, and a little for each apple.
    Some of its games are on boards of other sizes. The curve shows only those on the board that is set."""

    score_unit = LearnerTrainer.score_unit
    default_settings = LearnerTrainer.default_settings
    default_steps = 20_000_000
    slowest_pace = 5_000

    learning_rate: float = param(0.08, low=0.001, high=1, help="The longest step of a weight, at first")
    discount: float = param(0.996, low=0.5, high=1, help="What a value one move later is worth, on 100 cells")
    trace_decay: float = param(0.85, low=0, high=1, help="Lambda: how far back an error reaches")
    other_boards: float = param(0.5, low=0, high=0.9, help="The share of moves on boards of random sizes")

    def begin(self, settings: Mapping[str, Any], seed: int, resumed: "Weights | None") -> None:
        import numpy as np

        from ai.snake.kernels.patterns import SLOTS
        from ai.snake.kernels.temporal_difference import new_batch

        self._weights, squares = np.zeros(SLOTS, np.float32), np.zeros(SLOTS, np.float32)
        if resumed and "learning" in resumed.arrays:
            self._weights, squares = resumed.array("learning", np.float32, (2, SLOTS)).copy()
            if self._weights[0] or abs(self._weights).max() > LARGEST_WEIGHT or squares.min() < 0:
                raise resumed.damaged("'learning' holds values that training cannot have made")
        elif resumed:
            self._weights = read_weights(resumed)
        self._batch = new_batch(squares)
        self._settings, self._seed = settings, seed
        self._moves = self._began_at = resumed.header.steps if resumed else 0
        self._other_moves = 0
        self._choose_board()
        self._play(0)

    def advance(self, steps: int) -> Progress:
        from ai.snake.kernels.board import LENGTH
        from ai.snake.kernels.practice import IS_RUNNING

        made, scores = 0, []
        while made < steps:
            made += self._play(steps - made)
            if self._practice.counters[IS_RUNNING]:
                break
            if not self._is_other_board:
                scores.append(int(self._practice.senses.board.counters[LENGTH]) - len(self._practice.start))
            if self._moves >= self._stays_until:
                self._choose_board()
        return Progress(made, sum(scores) / len(scores) if scores else None)

    def _choose_board(self) -> None:
        from ai.snake.kernels.n_tuple import new_network
        from ai.snake.kernels.practice import new_practice
        from ai.snake.kernels.temporal_difference import Rates

        rng, settings = Chance(self._seed, self._moves), self._settings
        self._is_other_board = self._other_moves < self.other_boards * (self._moves - self._began_at)
        if self._is_other_board:
            width, height = (OTHER_SIDES[pick_index(rng, len(OTHER_SIDES))] for _ in range(2))
            settings = {
                "width": width,
                "height": height,
                "start_length": min(settings["start_length"], width),
            }
        self._practice = new_practice(BASIC, settings)
        self._network = new_network(self._weights, settings["width"], settings["height"])
        self._stays_until = self._moves + MOVES_PER_BOARD
        # Apples lie further apart on a larger board, so a move there is discounted less.
        self._rates = Rates(
            self.learning_rate / (1 + self._moves / HALF_RATE_MOVES),
            self.discount ** math.sqrt(100 / self._practice.senses.board.area),
            float(self.trace_decay),
            pick_index(rng, 2**53),
        )

    def _play(self, most: int) -> int:
        from ai.snake.kernels.temporal_difference import play_game

        moves = play_game(self._practice, self._network, self._batch, self._rates, most)
        self._moves += moves
        self._other_moves += moves * self._is_other_board
        return moves

    def weights(self) -> "Arrays":
        return {"weights": self._weights.astype("float16")}

    def checkpoint(self) -> "Arrays":
        import numpy as np

        return {"learning": np.stack([self._weights, self._batch.squares])}


def read_weights(weights: "Weights") -> "Floats":
    from ai.snake.kernels.patterns import SLOTS

    return weights.array("weights", "float16", (SLOTS,)).astype("float32")


def _load(path: Path) -> "Floats":
    from ai.training.weights import load_weights

    return read_weights(load_weights(path, NTuple.game, NAME))


@cache
def shipped_weights() -> "Floats":
    return _load(SHIPPED / f"{NAME}.npz")
