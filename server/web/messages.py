"""What a page may send to a room."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from games.chance import Seed
from games.errors import Model
from games.rules import Count

Text = Annotated[str, Field(max_length=1000)]
SeatIndex = Annotated[int, Field(strict=True, ge=0, le=1)]


class NewGame(Model):
    settings: dict[str, object] | None = None
    seed: Seed | None = None
    seat: SeatIndex | None = None
    position: Text | None = None


class Restart(NewGame):
    same_start: StrictBool = False


class NewRoom(NewGame):
    game: Text
    agent: Text | None = None
    opponent: Text | None = None
    ai: StrictBool = False
    replay: Text | None = None
    line: Count | None = None
    move: Count | None = None
    resume: StrictBool = False
    analysis: StrictBool = False


class Key(Model):
    key: Text
    down: StrictBool
    seq: Count = 0
    at: Count | None = None


class Clock(Model):
    at: Count


class Act(Model):
    action: object
    seq: Count = 0


class Move(Model):
    action: object


class Explore(Move):
    result: Count | None = None


class Configure(Model):
    preferences: dict[str, object]


class Toggle(Model):
    on: StrictBool


class Spec(Model):
    spec: Text


class SetSpeed(Model):
    speed: Annotated[float, Field(strict=True)] | Literal["turbo"]


class Seek(Model):
    index: Count | None = None
    line: Count | None = None


class LineId(Model):
    line: Count
