"""Runs `learning` on an NVIDIA GPU, one thread a lane.

Lanes share the weights without locks. When two write the same weight at once, one update is lost, which
does no harm and keeps the busiest weights from being pushed by thousands of lanes at a time.
"""

from typing import Any

from numba import cuda

from ai.twenty48.kernels.learning import Learner, train

THREADS_PER_BLOCK = 64


@cuda.jit  # type: ignore[untyped-decorator]
def _train_at_once(learner: Learner, lanes: Any, tallies: Any, batches: int) -> None:
    index = cuda.grid(1)
    if index < len(tallies):
        for _ in range(batches):
            train(learner, lanes[index], tallies[index])


def train_at_once(learner: Learner, lanes: Any, tallies: Any, batches: int) -> None:
    """Plays as many lanes as there are tallies. Everything else is on the device already."""
    on_device = cuda.to_device(tallies)
    _train_at_once[-(-len(tallies) // THREADS_PER_BLOCK), THREADS_PER_BLOCK](
        learner, lanes, on_device, batches
    )
    on_device.copy_to_host(tallies)
