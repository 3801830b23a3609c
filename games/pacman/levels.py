"""How arcade rules tighten from level to level, after Jamey Pittman's Pac-Man Dossier."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate
from math import ceil
from typing import NamedTuple

TUNNEL_SPEED = 50
EYES_SPEED = 200
FRUIT_AFTER = (70, 170)

_FRIGHT_SECONDS = (6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0)
_FRUIT_POINTS = (100, 300, 500, 500, 700, 700, 1000, 1000, 2000, 2000, 3000, 3000, 5000)
_FRUIT_SECONDS = 9.5
_PATIENCE_SECONDS = 4
_WAITS = {1: (0, 0, 30, 60), 2: (0, 0, 0, 50)}


class Level(NamedTuple):
    """Speeds are in hundredths of a cell a round, and times are in rounds."""

    rounds_per_second: float
    speed: int
    scared_speed: int
    fright: int
    switches: tuple[int, ...]
    """The readings of the clock at which scatter turns to chase, or back."""
    waits: tuple[int, ...]
    patience: int
    """This long without a pellet lets the next ghost out."""
    fruit_rounds: int
    fruit_points: int

    def scatters(self, clock: int) -> bool:
        return bisect_right(self.switches, clock) % 2 == 0


@cache
def level_of(number: int) -> Level:
    phases: tuple[float, ...]
    if number == 1:
        rate, speed, scared_speed, phases = 7.5, 94, 62, (7, 20, 7, 20, 5, 20, 5)
    elif number <= 4:
        rate, speed, scared_speed, phases = 8.5, 97, 61, (7, 20, 7, 20, 5, 1033, 1 / 60)
    else:
        rate, speed, scared_speed, phases = 9.5, 100, 60, (5, 20, 5, 20, 5, 1037, 1 / 60)
    return Level(
        rounds_per_second=rate,
        speed=speed,
        scared_speed=scared_speed,
        fright=ceil(_FRIGHT_SECONDS[:number][-1] * rate),
        switches=tuple(accumulate(ceil(seconds * rate) for seconds in phases)),
        waits=_WAITS.get(number, ()),
        patience=ceil(_PATIENCE_SECONDS * rate),
        fruit_rounds=ceil(_FRUIT_SECONDS * rate),
        fruit_points=_FRUIT_POINTS[:number][-1],
    )
