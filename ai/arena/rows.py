"""One finished game, as the results file holds it."""

from typing import Annotated, Literal

from pydantic import Field

from ai.runtime.faults import Fault
from games.chance import Seed
from games.errors import Model
from games.rules import Count

Ending = Literal["win", "loss", "draw", "cutoff", "timeout", "crash", "illegal"]
FAULT_ENDINGS = ("timeout", "crash", "illegal")
Figure = Annotated[int | float, Field(ge=-1e18, le=1e18)]


class Row(Model):
    seed: Seed
    outcome: Ending
    score: Figure
    moves: Count
    ms_per_move: Annotated[float, Field(ge=0, le=1e18)]
    stats: dict[str, Figure]
    replay: str | None = None

    # The rest are written only where they apply.
    seat: str | None = None
    opponent: str | None = None
    forfeit: bool = False
    cutoff: Literal["max-moves", "no-progress"] | None = None
    fault: Fault | None = None
    opponent_fault: Fault | None = None
    output: str | None = None
    """The end of what a user's agent printed."""

    @property
    def ended_in_fault(self) -> bool:
        return self.outcome in FAULT_ENDINGS


class Played(Model):
    """A referee's answer to a job."""

    row: Row
    replay: str | None
    """The replay file's text, if the job wanted it."""
    opponent_row: Row | None = None
    """In a round robin, the same game as the opponent saw it."""
