"""The score between two sides over a room's games. A side is whoever really moved in a seat."""

from collections.abc import Sequence
from typing import TypedDict

from msgspec.structs import replace

from games.engine.credit import Credit, credit_of
from games.engine.live_game import LiveGame
from games.rules import Outcome

Result = tuple[str | None, str, str]
"""The side that won, if one did, and both sides."""


class Tally(TypedDict):
    wins: list[int]
    """By seat."""
    draws: int


def credits_so_far(live: LiveGame) -> list[Credit]:
    """Returns each seat's credit in the line on show, in which a holder who has not moved yet counts too.

    Until the line is over, so does help that no move has recorded.
    """
    line, credits = live.match.line, []
    for index, seat in enumerate(live.seats):
        credit = credit_of(line, index)
        if not credit.people and not credit.agents and "rewind" not in seat.help:
            credit = (
                Credit(agents=(seat.agent,)) if seat.ai else Credit((seat.person,) if seat.person else ())
            )
        is_over = live.match.rules.outcome(line.end)
        credits.append(credit if is_over else replace(credit, help=credit.help | seat.help))
    return credits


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
