"""A network in training, with its games, on the processor or on a GPU."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import new_stream
from ai.training.trainer import Progress
from ai.training.weights import Arrays, Weights
from ai.twenty48.kernels.board import make_slides
from ai.twenty48.kernels.lanes import BATCH_MOVES, LANE
from ai.twenty48.kernels.learning import GROSS_ERROR, WEIGHT, Learner, train_in_turn
from ai.twenty48.kernels.network import UNIT, WEIGHTS
from ai.twenty48.packing import count_networks, guess_usage, pack_weights, read_bitmap, unpack_weights
from games.errors import InputError

FIRST_GPU_LANES = 256
MAX_GPU_LANES = 2**13
MOVES_PER_NEW_LANE = 8192
"""A GPU opens its lanes gradually. Young weights take big steps, and too many at once would overshoot."""


class Training:
    """Trains one game at a time on the processor."""

    def __init__(
        self, rate: float, rehearsals: int, finales: int, seed: int, resumed: Weights | None
    ) -> None:
        self.experience = 0
        """The moves that the coherence sums have seen."""
        networks = max(2 if finales else 1, count_networks(resumed) if resumed else 1)
        entries = np.zeros((networks, WEIGHTS, 3), np.float32)
        if resumed:
            self._restore(resumed, entries[: count_networks(resumed)].reshape(-1, 3))
        self.learner = Learner(self.place(make_slides()), self.place(entries), rate, rehearsals, finales)
        self.lanes = self.place(self._new_lanes(seed, resumed.header.steps if resumed else 0))
        self.train(np.zeros((1, 3), np.int64), 0)

    def lanes_open(self, experience: float) -> int:
        return 1

    def place(self, array: NDArray[Any]) -> Any:
        """Returns the array, where the kernels can reach it."""
        return array

    def fetch(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)

    def train(self, tallies: NDArray[np.int64], batches: int) -> None:
        train_in_turn(self.learner, self.lanes, tallies, batches)

    def advance(self, moves: int) -> Progress:
        tallies = np.zeros((self.lanes_open(self.experience), 3), np.int64)
        self.train(tallies, max(1, round(moves / len(tallies) / BATCH_MOVES)))
        played, finished, scored = tallies.sum(axis=0).tolist()
        self.experience += played
        return Progress(played, scored / finished if finished else None)

    def packed(self) -> Arrays:
        entries = self.fetch(self.learner.entries).reshape(-1, 3)
        return pack_weights(entries[:, WEIGHT], entries[:, GROSS_ERROR])

    def checkpoint(self) -> Arrays:
        entries = self.fetch(self.learner.entries).reshape(-1, 3)
        present = (entries[:, WEIGHT] != 0) | (entries[:, GROSS_ERROR] != 0)
        return {
            "experience": np.array([self.experience], np.int64),
            "present": np.packbits(present),
            "entries": entries.compress(present, axis=0),
        }

    def _restore(self, resumed: Weights, entries: NDArray[np.float32]) -> None:
        if "entries" not in resumed.arrays:
            units = np.concatenate(list(unpack_weights(resumed)))
            entries[:, WEIGHT] = units
            entries[:, WEIGHT] *= UNIT
            # Without a past, every weight would take the big steps of a new one, and undo what is known.
            entries[:, GROSS_ERROR] = guess_usage(units, resumed.header.steps)
            return
        saved = resumed.array("entries", np.float32, (None, 3))
        present = np.flatnonzero(np.unpackbits(read_bitmap(resumed, len(saved))).view(bool))
        entries[present] = saved
        self.experience = max(0, int(resumed.array("experience", np.int64, (1,))[0]))

    def _new_lanes(self, seed: int, steps: int) -> NDArray[Any]:
        lanes = np.zeros(self.lanes_open(np.inf), LANE)
        lanes["stream"] = [new_stream(seed, steps + lane) for lane in range(len(lanes))]
        return lanes


class GpuTraining(Training):
    """Trains thousands of games at once."""

    def lanes_open(self, experience: float) -> int:
        return int(min(MAX_GPU_LANES, FIRST_GPU_LANES + experience / MOVES_PER_NEW_LANE))

    def place(self, array: NDArray[Any]) -> Any:
        from numba import cuda

        if not cuda.is_available():
            raise InputError("device=cuda needs an NVIDIA GPU and the numba-cuda package, and found none")
        return cuda.to_device(array)

    def fetch(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.copy_to_host())

    def train(self, tallies: NDArray[np.int64], batches: int) -> None:
        from ai.twenty48.kernels.gpu import train_at_once

        train_at_once(self.learner, self.lanes, tallies, batches)
