"""Runs `learning` on an NVIDIA GPU, one thread a lane.

Lanes share the weights without locks. When two write the same weight at once, one lesson is lost, which
does no harm and keeps the busiest weights from being pushed by thousands of lanes at a time.
"""

from typing import Any

from numba import cuda

from ai.twenty48.kernels.learning import Learner, practise

BLOCK = 64


@cuda.jit  # type: ignore[untyped-decorator]
def _practise_at_once(learner: Learner, lanes: Any, tallies: Any, stretches: int) -> None:
    index = cuda.grid(1)
    if index < len(tallies):
        for _ in range(stretches):
            practise(learner, lanes[index], tallies[index])


def practise_at_once(learner: Learner, lanes: Any, tallies: Any, stretches: int) -> None:
    """Plays as many lanes as there are tallies. Everything else is on the device already."""
    on_device = cuda.to_device(tallies)
    _practise_at_once[-(-len(tallies) // BLOCK), BLOCK](learner, lanes, on_device, stretches)
    on_device.copy_to_host(tallies)
