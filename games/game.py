"""What the rest of the arcade knows about a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from games.driver import Driver
from games.rules import AnyRules, Settings


@dataclass(frozen=True)
class Race:
    """How a single-player game is raced."""

    agents: tuple[str, ...]
    moves: int
    """The move budget, which lasts a minute or two at `moves_per_second`."""
    moves_per_second: float
    boards: Mapping[str, Settings] = field(default_factory=lambda: {"Standard": {}})
    """Named settings on offer; the first is the default."""
    person_moves_per_second: float | None = None
    """Where agents race far faster than a person plays, a race with one takes as long at this rate."""


@dataclass(frozen=True)
class Game:
    rules: AnyRules
    title: str
    blurb: str
    """One line for the lobby."""
    driver: type[Driver[Any, Any]] = Driver
    cabinet: str | None = None
    """The game whose cabinet this one shares, if it has none of its own."""
    modes: Mapping[str, Settings] = field(default_factory=dict)
    """Named settings that get links of their own. The first is the usual game."""
    page_settings: Settings = field(default_factory=dict)
    """Where the page opens on other settings than the rules' defaults."""
    lobby_settings: Settings = field(default_factory=dict)
    """Further settings for the lobby's live game."""
    opponent: str | None = None
    """The agent that a person faces at first, in a two-player game."""
    opening_moves: int = 1
    """Random moves that vary a two-player game in the arena: too few to lose it for either side."""
    race: Race | None = None

    @property
    def name(self) -> str:
        return self.rules.name

    @property
    def has_daily(self) -> bool:
        return len(self.rules.seats) == 1 and not self.cabinet
