"""The score between two sides over a room's games. A side is whoever really moved in a seat."""

from collections.abc import Sequence
from typing import TypedDict

from games.engine.credit import Credit
from games.rules import Outcome

Result = tuple[str | None, str, str]
"""The side that won, if one did, and both sides."""


class Tally(TypedDict):
    wins: list[int]
    """By seat."""
    draws: int


def result_of(credits: Sequence[Credit], outcome: Outcome) -> Result:
    first, second = _sides(credits)
    return {"win": first, "loss": second, "draw": None}[outcome], first, second


def tally_of(credits: Sequence[Credit], results: Sequence[Result]) -> Tally:
    """Counts the games between these same two sides, whichever seats they had."""
    sides = _sides(credits)
    winners = [winner for winner, *played in results if sorted(played) == sorted(sides)]
    return Tally(wins=[winners.count(side) for side in sides], draws=winners.count(None))


def _sides(credits: Sequence[Credit]) -> list[str]:
    """An agent's stand-in is no side of its own. One that plays itself is told apart by its seat."""
    sides = ["+".join([*credit.people, *credit.agents[-1:]]) for credit in credits]
    return [f"{side} {seat}" for seat, side in enumerate(sides)] if sides[0] == sides[1] else sides
