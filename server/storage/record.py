"""Games and rooms as they are stored."""

import json
import secrets
import time
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from games.engine.credit import credit_of
from games.engine.snapshot import Snapshot
from games.line import AnyLine
from games.match import AnyMatch
from games.rules import AnyRules, Outcome, Scalar

Origin = Literal["new", "position", "replay", "race", "analysis", "daily", "challenge", "puzzle"]
"""How a game began. Only a new one is ranked, since the others can start with any score."""


_FOR_SECOND_SEAT: dict[Outcome, Outcome] = {"win": "loss", "loss": "win", "draw": "draw"}


def new_id() -> str:
    return secrets.token_urlsafe(12)


def outcome_for(seat: int, outcome: Outcome | None) -> Outcome | None:
    return _FOR_SECOND_SEAT[outcome] if outcome and seat else outcome


class Record(Struct, frozen=True, kw_only=True):
    """All that is known of a game besides its match."""

    id: str = field(default_factory=new_id)
    settings: dict[str, Scalar]
    origin: Origin
    visitor: str | None = None
    """Whose History it is in. An uploaded replay is in nobody's."""
    seat: int = 0
    """That visitor's."""
    guest: str | None = None
    """The invited friend in the other seat, whose History it is in too."""
    deleted_by: str | None = None
    """The one of the two who has taken it out of their History."""
    nicknames: Mapping[str, str] = {}
    """Those that came in a replay file, by person."""
    finished: float | None = None
    """When a line first reached an end. From then on its seed is no secret."""
    updated: float = 0
    contest: str | None = None
    """The daily game or the challenge in which its first line is the visitor's one try."""
    sealed_until: float | None = None
    """Until then its seed stays a secret even once it is finished, since others have yet to play it."""

    @property
    def is_try(self) -> bool:
        """It is a try that is still under way."""
        return self.contest is not None and not self.finished

    @property
    def is_sealed(self) -> bool:
        return time.time() < (self.sealed_until or 0)

    @property
    def settings_key(self) -> str:
        return json.dumps(self.settings, sort_keys=True)

    def seat_of(self, visitor: str) -> int:
        return 1 - self.seat if visitor == self.guest else self.seat

    def is_ranked(self, rules: AnyRules, line: AnyLine) -> bool:
        """Of two-player games, only a win or a draw against one agent is ranked."""
        outcome = outcome_for(self.seat, rules.outcome(line.end))
        if self.origin != "new" or self.guest or not self.visitor or not outcome:
            return False
        if outcome != "win" and rules.is_ranked_by_time(self.settings):
            return False
        if not set(credit_of(line, self.seat).people) <= {self.visitor}:
            return False
        return len(rules.seats) == 1 or (
            outcome != "loss" and bool(credit_of(line, 1 - self.seat).only_agent)
        )


class SavedGame(Struct, frozen=True):
    record: Record
    match: AnyMatch
    snapshot: Snapshot | None = None


class Member(Struct, frozen=True):
    """A person with a seat in a room. Their token is all that lets a socket act for them."""

    visitor: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))


class RoomSetup(Struct, frozen=True):
    members: tuple[Member, ...]
    """The host, and then any guest."""
    seat: int
    """The host's."""
    results: tuple[tuple[str | None, str, str], ...]
    """For each game finished in the room: the side that won, if one did, and both sides."""
    snapshot: Snapshot


class SavedRoom(Struct, frozen=True):
    id: str
    game_id: str
    invite: str | None
    setup: RoomSetup
