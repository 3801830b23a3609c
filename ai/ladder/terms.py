"""The terms on which a ladder is played, and what its worker and the server tell each other."""

import hashlib

from msgspec import Struct

from ai.arena.plan import Conditions, checked_settings
from ai.arena.rows import Ending
from ai.registry import package_of
from ai.runtime.compiled import has_kernels
from ai.runtime.entrant import Entrant
from ai.spec import parse_spec
from games.registry import find_game

MAX_MOVES = 3000
"""Where a game is cut off, since a strong agent may never lose."""


class Result(Struct, frozen=True):
    """One game. The outcome and the score are those of `version`."""

    version: str
    opponent: str | None
    outcome: Ending
    forfeit: bool
    """The opponent lost by a fault."""
    score: float
    moves: int
    seconds: float


class Standing(Struct, frozen=True):
    """A rating on the Elo scale, or in a game for one a mean score, with its 95% interval."""

    value: float
    low: float
    high: float
    games: int
    faults: int


class Finished(Struct, frozen=True):
    game: str
    result: Result
    replay: bytes
    """Deflated."""


class Progress(Struct, frozen=True):
    """What has happened since the worker was last asked."""

    finished: list[Finished]
    standings: dict[str, Standing]
    """By version."""
    unsettled: list[str]
    """The games whose ladders want more play."""


def conditions_of(game: str) -> Conditions:
    return Conditions(game=game, settings=checked_settings(find_game(game).rules, {}), max_moves=MAX_MOVES)


def yardsticks_of(game: str) -> list[str]:
    """Returns the built-in agents on a game's ladder: a weak, a middling and a strong one, if it has them.

    None has kernels, so a ladder never waits for the compiler.
    """
    about = find_game(game)
    strong = parse_spec(getattr(package_of(game), "STAND_IN", "champion"))[0]
    racers = [name for name in (about.race.agents if about.race else ()) if name != "random"]
    names = dict.fromkeys(["random", about.opponent, *racers[-1:], strong])
    return [name for name in names if name and not has_kernels(game, name)]


def version_of(game: str, entrant: Entrant) -> str:
    """Returns an id that changes with the content of the agent's files, and with the game's rules."""
    content = entrant.snapshot and entrant.snapshot.fingerprint
    identity = game, find_game(game).rules.version, entrant.label, content
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
