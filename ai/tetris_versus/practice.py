"""Fitted value iteration: each well's rating is fitted to what a search from it then finds.

The practice game deals six pieces at a time and plays a whole line of them. So the wells that it learns from
are those at the end of a search, and it never knows the pieces that follow them, just as in a battle.
"""

from random import Random
from typing import NamedTuple

import numpy as np

from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.beam_common import NEVER
from ai.tetris.kernels.moves import entry
from ai.tetris.kernels.stack import END, FIRST, SPAN, WALL, Integers, stack_of
from ai.tetris_versus.kernels.beam import (
    EARNED,
    LEVEL,
    LOST,
    NODE_SIZE,
    UNIT,
    USUAL_LEVEL,
    Problem,
    new_beam,
    search,
)
from ai.tetris_versus.kernels.features import RISEN, SIZE, SPARE, TABLES, WAITING
from ai.tetris_versus.search_input import entries_of, padded, pieces_in_line, t_waits, whole_weights
from games.tetris.pieces import PIECES
from games.tetris.position import STANDARD_HEIGHT

PLIES = 6
_ATTACKS = {0: 1000, 1: 44, 2: 36, 3: 12, 4: 28, 5: 56, 6: 10, 7: 8, 10: 6}
"""The relative odds of each number of rows that the imagined rival sends with a piece."""
_EXPLORATION = 0.25
"""The share of lines that are drawn from the whole beam."""
_RESTART_ODDS = 0.02
_PULL_ON_SHAPES, _PULL_ON_COUNTS, _SMOOTHING = 60, 0.5, 100
"""In searches' worth of evidence: how entries are held to the guess, and counts to a straight line."""
_CALM_HEIGHT = 7

GUESS = np.concatenate([(table.slope or 0) * np.arange(table.size, dtype=np.float64) for table in TABLES])


class Sample(NamedTuple):
    entries: Integers
    """Of the well that a search began from."""
    target: float
    """The value that it found."""
    height: int


class Evidence:
    """The normal equations of the least-squares fit."""

    def __init__(self) -> None:
        self.products, self.sums = np.zeros((SIZE, SIZE)), np.zeros(SIZE)

    def add(self, sample: Sample) -> None:
        entries, target, height = sample
        # A high well is now and then lost, which makes its target far noisier.
        trust = 1 / (1 + (max(height - _CALM_HEIGHT, 0) / 3) ** 2)
        np.add.at(self.products.reshape(-1), (entries[:, None] * SIZE + entries).ravel(), trust)
        np.add.at(self.sums, entries, trust * target)

    def fade(self, kept: float) -> None:
        self.products *= kept
        self.sums *= kept

    def fit(self) -> Floats:
        system = self.products.copy()
        for table in TABLES:
            span, identity = slice(table.first, table.first + table.size), np.eye(table.size)
            if table.slope is None:
                system[span, span] += _PULL_ON_SHAPES * identity
            else:
                bends = np.diff(identity, 2, axis=0)
                system[span, span] += _PULL_ON_COUNTS * identity + _SMOOTHING * bends.T @ bends
        fitted: Floats = GUESS + np.linalg.solve(system, self.sums - self.products @ GUESS)
        return fitted


class Practice:
    """One well under random attack, which starts afresh when it is lost."""

    _well: Integers
    _attacks: list[int]
    """The rows of the latest attacks, from which those that rose are taken."""

    def __init__(self, values: Floats, width: int, rng: Random) -> None:
        self._weights, self._beam, self._rng = whole_weights(values), new_beam(width), rng
        self._restart()

    def step(self) -> Sample:
        """Searches, and plays a whole line."""
        rng, beam, well = self._rng, self._beam, self._well
        entries = entries_of(well, t_waits("", self._bag)[0])
        self._open_holes()
        height = int(well[FIRST:END].max()).bit_length() + int(well[WAITING])
        line = "".join(self._draw() for _ in range(PLIES))
        arrivals = rng.choices(list(_ATTACKS), list(_ATTACKS.values()), k=PLIES)
        self._attacks = [*self._attacks[-PLIES:], *filter(None, arrivals)]
        pieces = pieces_in_line(line)
        falling = entry(well, int(pieces[0]), STANDARD_HEIGHT)
        well[LEVEL], well[EARNED] = USUAL_LEVEL, 0
        beam.nodes[0, 0] = well
        waits = t_waits(line, self._bag)
        problem = Problem(
            self._weights, STANDARD_HEIGHT, pieces, waits, padded(arrivals), PLIES, falling, True
        )
        if falling.level < 0 or search(problem, beam) < PLIES:
            self._restart()
            return Sample(entries, LOST / UNIT, height)
        values = beam.values[PLIES]
        place = rng.choice(np.flatnonzero(values > NEVER)) if rng.random() < _EXPLORATION else values.argmax()
        self._well = beam.nodes[PLIES, place].copy()
        if rng.random() < _RESTART_ODDS:
            self._restart()
        return Sample(entries, max(values.max(), LOST) / UNIT, height)

    def _restart(self) -> None:
        self._bag, self._attacks = "", []
        self._well = np.zeros(NODE_SIZE, np.int64)
        self._well[:SPAN], self._well[SPARE] = stack_of(), PIECES.index(self._draw())

    def _draw(self) -> str:
        piece = self._rng.choice(self._bag or PIECES)
        self._bag = (self._bag or PIECES).replace(piece, "")
        return piece

    def _open_holes(self) -> None:
        """Turns the rows that rose during the last line into real garbage."""
        well = self._well
        while well[RISEN]:
            rows = min(self._attacks.pop(), well[RISEN]) if self._attacks else well[RISEN]
            well[FIRST:END] = ((well[FIRST:END] + 1 << rows) - 1) & WALL
            well[self._rng.randrange(FIRST, END)] ^= (1 << rows) - 1
            well[RISEN] -= rows
