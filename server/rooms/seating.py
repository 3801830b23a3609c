"""Who holds a room's seats, and how they have fared against each other."""

import secrets
from dataclasses import dataclass, field
from typing import Any, Self

from games.match import PERSON
from games.rules import Outcome
from server.errors import Forbidden
from server.sockets.client import Client
from server.storage.record import FRIEND, new_id

CHAMPION = "champion"
_STORED = ("visitor", "seat", "agent", "ai", "token")


@dataclass(eq=False)
class Member:
    """A person with a seat. Their token is all that lets a socket act for them."""

    visitor: str
    seat: int = 0
    agent: str = CHAMPION
    """Who takes the seat when the switch is on."""
    ai: bool = False
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    client: Client | None = None
    wants_rematch: bool = False


@dataclass
class Seating:
    host: Member
    opponent: str | None = None
    """A SPEC, PERSON (the host plays both seats) or FRIEND; None in a game for one."""
    guest: Member | None = None
    invite: str | None = None
    wins: list[int] = field(default_factory=lambda: [0, 0])
    draws: int = 0

    def __post_init__(self) -> None:
        if self.opponent == FRIEND:
            self.invite = self.invite or new_id()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        guest = stored["guest"] and Member(**stored["guest"])
        return cls(**{**stored, "host": Member(**stored["host"]), "guest": guest})

    def to_json(self) -> dict[str, Any]:
        host, *guest = [{name: getattr(member, name) for name in _STORED} for member in self.members]
        return {**vars(self), "host": host, "guest": guest[0] if guest else None, "wins": list(self.wins)}

    @property
    def members(self) -> list[Member]:
        return [self.host, self.guest] if self.guest else [self.host]

    @property
    def lacks_friend(self) -> bool:
        return self.opponent == FRIEND and self.guest is None

    def holder_of(self, token: object) -> Member:
        for member in self.members:
            if isinstance(token, str) and token.isascii() and secrets.compare_digest(token, member.token):
                return member
        raise Forbidden("that seat is not yours")

    def member_of(self, client: Client) -> Member | None:
        return next((member for member in self.members if member.client is client), None)

    def seats_of(self, member: Member) -> list[int]:
        return [0, 1] if self.opponent == PERSON else [member.seat]

    def member_at(self, seat: int) -> Member | None:
        if seat == self.host.seat:
            return self.host
        return self.guest

    def agent_at(self, seat: int) -> str | None:
        """The SPEC of the agent that has this seat now, if one does."""
        if member := self.host if seat == self.host.seat else self.guest:
            return member.agent if member.ai else None
        return None if self.opponent in (PERSON, FRIEND) else self.opponent

    def change_opponent(self, opponent: str) -> None:
        self.opponent, self.guest, self.wins, self.draws = opponent, None, [0, 0], 0
        self.invite = new_id() if opponent == FRIEND else None

    def swap_seats(self) -> None:
        self.wins.reverse()
        for member in self.members:
            member.seat = 1 - member.seat

    def count(self, outcome: Outcome) -> None:
        if outcome == "draw":
            self.draws += 1
        else:
            self.wins[outcome == "loss"] += 1
