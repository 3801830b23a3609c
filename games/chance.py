"""Chance with a fixed definition, so that a seed means the same game everywhere and for ever."""

import secrets
from collections.abc import Callable
from typing import Annotated, Protocol

from pydantic import Field

MAX_SEED = 2**53 - 1
Seed = Annotated[int, Field(strict=True, ge=0, le=MAX_SEED)]
_SHORT_SEEDS = 10**9

# SplitMix64 (Steele, Lea and Flood, 2014).
GOLDEN_GAMMA = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB
_MASK = 2**64 - 1

FREE_CELL_TRIES = 16


class Random(Protocol):
    """All that the rules ask of a generator."""

    def random(self) -> float: ...


def new_seed(*, short: bool = False) -> int:
    """A seed that nobody can foresee. A short one has at most nine digits, for people to read and type."""
    return secrets.randbelow(_SHORT_SEEDS if short else MAX_SEED + 1)


def wrapped_seed(number: int) -> int:
    """Counting on from the last seed leads back to 0."""
    return number % (MAX_SEED + 1)


def mix(value: int) -> int:
    value = (value ^ value >> 30) * FIRST_MULTIPLIER & _MASK
    value = (value ^ value >> 27) * SECOND_MULTIPLIER & _MASK
    return value ^ value >> 31


class Chance:
    """The stream that a match uses for the step that follows `draws` chance events.

    Keying on the count means that rewinding needs no generator state, and that two players on one seed
    meet the same events whatever they do in between.
    """

    __slots__ = ("_draws", "_seed", "_state")

    def __init__(self, seed: int, draws: int = 0) -> None:
        self._seed, self._draws = seed, draws
        self._state: int | None = None  # Most steps draw nothing, so the key is mixed on first use.

    def random(self) -> float:
        if self._state is None:
            self._state = mix(mix(self._seed + GOLDEN_GAMMA & _MASK) + self._draws & _MASK)
        self._state = self._state + GOLDEN_GAMMA & _MASK
        return (mix(self._state) >> 11) / 2**53


def pick_index(rng: Random, count: int) -> int:
    return int(rng.random() * count)


def pick_free_cell(rng: Random, cell_count: int, is_free: Callable[[int], bool]) -> int:
    """A uniformly chosen free cell, of which there must be one.

    Trying cells of the whole board first gives two players on one seed the same cell when both have it free.
    """
    for _ in range(FREE_CELL_TRIES):
        cell = pick_index(rng, cell_count)
        if is_free(cell):
            return cell
    free = [cell for cell in range(cell_count) if is_free(cell)]
    return free[pick_index(rng, len(free))]
