"""Hypothesis's two profiles.

`quick` draws the same examples everywhere. `--hypothesis-profile=long` draws more, and new ones each time.
"""

import math
import os
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

QUICK_EXAMPLES = 60
LONG_EXAMPLES = 480
_MEAN_EXTRA_LENGTH = 5
_ODD_FLOATS = (0.0, -0.0, 0.5, 1.0, -1.0, 1e-300, 2.0**53, 1e308, math.inf, -math.inf, math.nan)


class SeededBackend(PrimitiveProvider):
    """Draws from the test's name alone.

    Even with `derandomize`, Hypothesis's own backend mixes in the constants of every imported module, so that
    any edit, or any other choice of tests, would draw other examples.
    """

    def __init__(self, conjecturedata, /):
        super().__init__(conjecturedata)
        self._rng = Random(os.environ["PYTEST_CURRENT_TEST"])

    def draw_boolean(self, p=0.5):
        return self._rng.random() < p

    def draw_integer(self, min_value=None, max_value=None, *, weights=None, shrink_towards=0):
        reach = 2 ** self._rng.choice([4, 8, 32, 70])
        low = min_value if min_value is not None else min(max_value or 0, 0) - reach
        high = max_value if max_value is not None else max(low, 0) + reach
        is_at_an_end = high - low > 20 and self.draw_boolean(0.1)
        return self._rng.choice([low, high]) if is_at_an_end else self._rng.randint(low, high)

    def draw_float(self, *, min_value=-math.inf, max_value=math.inf, allow_nan=True, **_):
        odd = [each for each in _ODD_FLOATS if min_value < each < max_value or (allow_nan and each != each)]
        if self.draw_boolean():
            return self._rng.choice([min_value, max_value, *odd])
        return min(max(self._rng.uniform(-100, 100), min_value), max_value)

    def draw_string(self, intervals, *, min_size=0, max_size=math.inf):
        """Most characters are among the alphabet's first 128."""
        reaches = self._rng.choices([128, len(intervals)], [4, 1], k=self._length(min_size, max_size))
        return "".join(chr(intervals[self._rng.randrange(min(each, len(intervals)))]) for each in reaches)

    def draw_bytes(self, min_size=0, max_size=math.inf):
        return self._rng.randbytes(self._length(min_size, max_size))

    def _length(self, least, most):
        return min(least + int(self._rng.expovariate(1 / _MEAN_EXTRA_LENGTH)), most)


def register_profiles():
    AVAILABLE_PROVIDERS["seeded"] = SeededBackend
    shared = settings(deadline=None, database=None, suppress_health_check=HealthCheck)
    settings.register_profile(
        "quick", shared, max_examples=QUICK_EXAMPLES, derandomize=True, backend="seeded"
    )
    settings.register_profile("long", shared, max_examples=LONG_EXAMPLES, derandomize=False)
    settings.load_profile("quick")


def examples(count, **more):
    """Settings for a test that draws `count` examples in the quick profile, and in proportion in the long."""
    return settings(max_examples=count * settings().max_examples // QUICK_EXAMPLES, **more)
