"""Rounds of self-play on random mazes, each followed by a pass of gradient descent."""

from collections import deque
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ai.kernels.chance import new_stream
from ai.pacman.kernels.danger import WEIGHTS
from ai.pacman.kernels.game import GAME, Stack, pack
from ai.pacman.kernels.lookahead import new_lookahead
from ai.pacman.kernels.routes import Routes, routes_of
from ai.pacman.kernels.self_play import EXAMPLE, play_examples
from ai.pacman.kernels.tables import Tables, tables_of
from ai.pacman.learnt_risk import checked_arrays
from ai.pacman.random_mazes import random_maze
from ai.training.weights import Weights
from games.pacman.rules import PacmanRules

MAZES_IN_USE = 16
ROUNDS_PER_NEW_MAZE = 4
BATCH = 256
MOMENTUM, SQUARES_KEPT = 0.9, 0.999
FIRST_LOGIT = -3.0

Floats = NDArray[np.float32]


class Course(NamedTuple):
    """A maze, ready to be played on."""

    tables: Tables
    routes: Routes
    starts: Stack
    """With capsules, and without."""
    floor: NDArray[np.intp]


class Training:
    def __init__(self, seed: int, resumed: Weights | None) -> None:
        self.seed, self.memory = seed, new_lookahead()
        size = sum(map(prod, WEIGHTS.values()))
        self.flat, self.gradient, self.mean, self.squares = np.zeros((4, size), np.float32)
        self.weights, self.slopes = _named(self.flat), _named(self.gradient)
        self.updates = 0
        self.courses: deque[Course] = deque(maxlen=MAZES_IN_USE)
        rng = np.random.default_rng(seed)
        for name, shape in WEIGHTS.items():
            if not name.endswith("bias"):
                self.weights[name][:] = rng.normal(0, shape[0] ** -0.5, shape)
        self.weights["last"] /= 10
        self.weights["last_bias"][:] = FIRST_LOGIT
        for name, values in checked_arrays(resumed).items() if resumed else ():
            self.weights[name][:] = values

    def train_round(self, number: int, moves: int, rate: float) -> int:
        """Plays and learns from this many moves, and returns how often Pac-Man was caught."""
        rng = Random(f"{self.seed} {number}")
        # The first mazes arrive one a round, so that learning starts at once.
        if len(self.courses) < MAZES_IN_USE or number % ROUNDS_PER_NEW_MAZE == 0:
            self.courses.append(_course(rng))
        for name, weights in self.weights.items():
            self.memory.network[name][:] = weights
        examples, stream, caught = np.zeros(moves, EXAMPLE), new_stream(rng.getrandbits(32)), 0
        for course, share in zip(self.courses, np.array_split(examples, len(self.courses)), strict=True):
            for start, part in zip(course.starts, np.array_split(share, len(course.starts)), strict=True):
                caught += play_examples(
                    course.tables, course.routes, self.memory, start, course.floor, stream, part
                )
        order = np.random.default_rng(rng.getrandbits(32)).permutation(moves)
        inputs, targets = examples["inputs"][order], examples["target"][order]
        for first in range(0, moves, BATCH):
            self._find_gradient(inputs[first : first + BATCH], targets[first : first + BATCH])
            self._descend(rate)
        return caught

    def _find_gradient(self, inputs: Floats, targets: Floats) -> None:
        """Back-propagates the cross-entropy."""
        weights, slopes = self.weights, self.slopes
        first = np.maximum(inputs @ weights["first"] + weights["first_bias"], 0)
        second = np.maximum(first @ weights["second"] + weights["second_bias"], 0)
        guesses = expit(second @ weights["last"] + weights["last_bias"])
        # Most choices are between small risks, whose errors would be drowned by those of large ones.
        error = (guesses - targets) / np.sqrt(guesses + 0.003) / len(targets)
        second_error = error[:, None] * weights["last"] * (second > 0)
        first_error = second_error @ weights["second"].T * (first > 0)
        slopes["last"][:], slopes["last_bias"][:] = error @ second, error.sum()
        slopes["second"][:], slopes["second_bias"][:] = first.T @ second_error, second_error.sum(axis=0)
        slopes["first"][:], slopes["first_bias"][:] = inputs.T @ first_error, first_error.sum(axis=0)

    def _descend(self, rate: float) -> None:
        """Takes one step of Adam (Kingma and Ba, 2015)."""
        self.updates += 1
        # The tiny term keeps the means of unused weights out of the slow, subnormal floats.
        self.mean += (1 - MOMENTUM) * (self.gradient + 1e-15 - self.mean)
        self.squares += (1 - SQUARES_KEPT) * (self.gradient**2 + 1e-15 - self.squares)
        step = rate * (1 - SQUARES_KEPT**self.updates) ** 0.5 / (1 - MOMENTUM**self.updates)
        self.flat -= step * self.mean / np.sqrt(self.squares)


def _named(flat: Floats) -> dict[str, Floats]:
    parts = np.split(flat, np.cumsum([prod(shape) for shape in WEIGHTS.values()])[:-1])
    return {name: part.reshape(shape) for (name, shape), part in zip(WEIGHTS.items(), parts, strict=True)}


def _course(rng: Random) -> Course:
    state = PacmanRules().start_from_file(random_maze(rng).encode(), rng, ghost_policy="directional")
    starts = np.zeros(2, GAME)
    # With no pellets to run out of, only a ghost ends a game.
    pack(state._replace(pellets=0), starts)
    pack(state._replace(pellets=0, capsules=0), starts[1:])
    starts["status"], starts["pellets_left"] = 0, 3
    tables = tables_of(state)
    return Course(tables, routes_of(state.board), starts, np.arange(len(tables.places)))
