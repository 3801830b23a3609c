"""Action spaces whose `sample` takes a mask of either type.

Gymnasium wants masks of int8, and a tuple of them for a batch. Other libraries want arrays of booleans.
"""

from contextlib import suppress
from operator import index
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete

from games.errors import InputError, quoted


class Actions(Discrete):
    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        is_boolean = isinstance(mask, np.ndarray) and mask.dtype == np.bool_
        return super().sample(mask.astype(np.int8) if is_boolean else mask, probability)


class BatchedActions(MultiDiscrete):
    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        """Also takes an array with a row for each game. As in Gymnasium, a row of zeros gives action 0."""
        if not isinstance(mask, np.ndarray) or probability is not None:
            return super().sample(mask, probability)
        if mask.shape != (shape := (len(self.nvec), int(self.nvec[0]))):
            raise InputError(f"the mask should have the shape {shape}, not {mask.shape}")
        return ((1 + self.np_random.random(shape, np.float32)) * mask).argmax(axis=1)


def checked_action(action: Any, count: int) -> int:
    """Returns the action as an int, if it is a whole number by its type and in the space."""
    with suppress(TypeError):
        if not isinstance(action, bool) and 0 <= (number := index(action)) < count:
            return number
    raise outside_the_space(action, count)


def outside_the_space(action: object, count: int) -> InputError:
    return InputError(f"an action should be an integer from 0 to {count - 1}, not {quoted(action)}")
