"""Sets up a game: from settings, from a position, or from a stored game that somebody has opened."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.chance import new_seed
from games.engine.credit import credit_of
from games.engine.live_game import CHAMPION, Seat
from games.engine.snapshot import Snapshot
from games.errors import validated
from games.game import Game
from games.line import FRIEND, Help
from games.match import PERSON, AnyMatch, Match, opening
from server.storage.record import Record, SavedGame


class Start(NamedTuple):
    """How a new game is to begin."""

    settings: Mapping[str, object]
    seed: int | None = None
    position: Any = None
    """A state, which brings its own settings."""


def new_game(game: Game, start: Start, seats: Sequence[Seat]) -> SavedGame:
    """Raises InputError for settings that the rules refuse."""
    rules, state = game.rules, start.position
    seed = new_seed() if start.seed is None else start.seed
    given: set[Help] = set() if start.seed is None else {"seed"}
    settings = {}
    if state is None:
        checked = validated(rules.settings_model, dict(start.settings), "settings")
        state, settings = opening(rules, seed, **checked.model_dump(exclude_unset=True)), checked.model_dump()
    elif state.moves:
        given.add("position")
    record = Record(
        settings=settings | rules.settings(state), origin="new" if start.position is None else "position"
    )
    snapshot = Snapshot(tuple(replace(seat, help=frozenset(given)) for seat in seats), line=0)
    return SavedGame(record, Match.begin(rules, state, seed), snapshot)


def arrange_seats(own: Seat, seat: int, opponent: str | None) -> tuple[Seat, ...]:
    if opponent is None:
        return (own,)
    other = opponent_seat(own, opponent)
    return (other, own) if seat else (own, other)


def opponent_of(seats: Sequence[Seat], own: int) -> str | None:
    """Returns FRIEND, PERSON or a SPEC, or None in a game for one."""
    if len(seats) == 1:
        return None
    other = seats[1 - own]
    if other.person is None:
        return other.agent if other.ai else FRIEND
    return PERSON if other.person == seats[own].person else FRIEND


def opponent_seat(own: Seat, opponent: str) -> Seat:
    given = own.help - {"hint", "thinking"}
    if opponent == PERSON:
        return Seat(own.person, own.agent, help=given)
    return Seat(help=given) if opponent == FRIEND else Seat(None, opponent, ai=True, help=given)


def seats_for_replay(
    match: AnyMatch, own: int, visitor: str, is_offered: Callable[[str], bool]
) -> tuple[Seat, ...]:
    """Seats whoever opens a finished game where its player sat, against the agent that really played.

    Where a person sat opposite, or an agent that this server does not have, they hold that seat too,
    unless seats move at once. Then the champion has it.
    """
    seats = []
    for seat in range(len(match.rules.seats)):
        credit = credit_of(match.line, seat)
        agent = next((agent for agent in credit.agents[-1:] if is_offered(agent)), None)
        is_opponent = seat != own and (match.rules.simultaneous or (agent is not None and not credit.people))
        seats.append(
            Seat(None if is_opponent else visitor, agent or CHAMPION, is_opponent, frozenset({"rewind"}))
        )
    return tuple(seats)
