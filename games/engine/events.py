"""What can happen to a live game, and what the engine asks of whoever runs it."""

from collections.abc import Mapping

from msgspec import Struct

from games.engine.live_game import CHAMPION, Answer, Request, Seat, Speed


class Event(Struct, frozen=True):
    """By itself, only the passing of time."""


class Clock(Event, frozen=True):
    """A person's page tells its time. Without a stamp, it is a new page with a clock of its own."""

    by: str


class Command(Event, frozen=True):
    """Something that a person does. The engine refuses what their seat does not allow."""

    by: str


class Key(Command, frozen=True):
    key: str
    down: bool


class ReleaseKeys(Command, frozen=True):
    pass


class Act(Command, frozen=True):
    action: object


class Configure(Command, frozen=True):
    preferences: Mapping[str, object]


class Switch(Command, frozen=True):
    on: bool


class ChooseAgent(Command, frozen=True):
    spec: str


class SetSpeed(Command, frozen=True):
    speed: Speed


class Pause(Command, frozen=True):
    on: bool


class Seek(Command, frozen=True):
    index: int | None = None
    line: int | None = None


class StepBack(Command, frozen=True):
    pass


class StepForward(Command, frozen=True):
    pass


class Hint(Command, frozen=True):
    agent: str = CHAMPION


class MakeMainLine(Command, frozen=True):
    line: int


class DeleteLine(Command, frozen=True):
    line: int


class Reseat(Event, frozen=True):
    """A seat gets a new holder, or a fresh instance of its agent."""

    index: int
    seat: Seat


class Attend(Event, frozen=True):
    """The last player has left, or the first has come back."""

    present: bool


class Watch(Event, frozen=True):
    """Whether anybody can see an agent's thinking has changed."""

    explain: bool


class Regulate(Event, frozen=True):
    """Sets the fields of LiveGame that have these names."""

    pace: int | None
    hold_at: int | None


class Answered(Event, frozen=True):
    request: int
    answer: Answer


class Failed(Event, frozen=True):
    request: int
    reason: str


class Ask(Struct, frozen=True):
    """Put the request to its agent, and send back Answered or Failed."""

    request: Request


class Dismiss(Struct, frozen=True):
    """Close the agent of this seat or, with None, the one that works on a hint."""

    seat: int | None


class Finished(Struct, frozen=True):
    """A move has ended the game on this line."""

    line: int


Effect = Ask | Dismiss | Finished
