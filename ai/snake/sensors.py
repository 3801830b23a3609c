"""What `q-learning` and `neuroevolution` perceive. `kernels/senses.py` takes the readings, in this order."""

from typing import NamedTuple

from ai.snake.moves import CLOCKWISE

TURNS = ("left", "straight", "right")
"""A learner's actions, as seen from the head."""

MAX_HIDDEN = 64
"""The most units that a network may have between its readings and its turns."""


class SensorSet(NamedTuple):
    name: str
    readings: tuple[str, ...]
    """Each lies between 0 and 1. A table knows only whether it is at least a half."""

    @property
    def inputs(self) -> int:
        return len(self.readings)

    @property
    def situations(self) -> int:
        return 1 << self.inputs


BASIC = SensorSet(
    "basic",
    (
        *(f"danger {turn}" for turn in TURNS),
        *(f"heading {way}" for way in CLOCKWISE),
        *(f"apple {way}" for way in CLOCKWISE),
    ),
)
RICH = SensorSet(
    "rich", tuple(f"{turn}: {reading}" for turn in TURNS for reading in ("danger", "nearer", "tail", "room"))
)
SENSOR_SETS = {sensors.name: sensors for sensors in (RICH, BASIC)}
