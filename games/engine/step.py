"""The engine's two entry points.

live = begin(game, match, [Seat("ada")], tick=0)
live, effects = step(live, Key("ada", "left", down=True), tick=40)
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from games.engine.clock import advance
from games.engine.commands import apply, seat_concerned
from games.engine.events import Ask, Clock, Command, Dismiss, Effect, Event, Finished
from games.engine.live_game import LiveGame, OtherSeat, Ready, Seat, Stopwatch
from games.engine.moves import move_cursor, pause, resume
from games.engine.stopwatch import count_time
from games.errors import InputError
from games.game import Game
from games.match import AnyMatch


def begin(game: Game, match: AnyMatch, seats: Sequence[Seat], tick: int) -> LiveGame:
    """Returns a live game that is ready to play, or is paused if the cursor is short of its line's end."""
    live = LiveGame(match=match, seats=tuple(seats), phase=Ready(), driver=game.driver(game.rules))
    if live.driver.realtime and game.rules.clock(match.state) is not None:
        other = OtherSeat(1 - live.turn, live.driver) if game.rules.simultaneous else None
        live = replace(live, stopwatch=Stopwatch(tick), other=other)
    if live.between_friends:  # Friends share one board, on which there is no looking back.
        live = move_cursor(live, None)
    live = resume(live, tick, countdown=False) if live.match.at_end else pause(live, tick)
    return live.for_seat(live.match.next_seat)


def step(live: LiveGame, event: Event, tick: int | Sequence[int]) -> tuple[LiveGame, list[Effect]]:
    """Applies an event at a tick, which is never earlier than the last. Raises InputError to refuse it.

    Each seat may have a tick of its own, since a person's seat goes by the clock of their page.
    """
    if isinstance(event, Command) and not live.seats_of(event.by):
        raise InputError("you have no seat in this game")
    ticks = [tick] * len(live.seats) if isinstance(tick, int) else tick
    after = advance(live, ticks)
    if type(event) not in (Event, Clock):
        after = after.for_seat(seat_concerned(after, event)) if after.other else after
        tick = ticks[after.turn]
        after = advance(apply(event, count_time(after, tick), tick), ticks)
    if after.other:
        after = after.for_seat(after.match.next_seat)
    return after, list(_effects(live, after))


def _effects(before: LiveGame, after: LiveGame) -> Iterator[Effect]:
    """Works effects out from what changed, so that no command can forget one."""
    for seat, session in before.sessions.items():
        if seat not in after.sessions or after.sessions[seat].id != session.id:
            yield Dismiss(seat)
    if before.hint and after.hint is not before.hint:
        yield Dismiss(None)
    for request in after.requests:
        if request.id > before.serial:
            yield Ask(request)
    if after.match.lines is not before.match.lines:
        for line_id, line in after.match.lines.items():
            known = before.match.lines.get(line_id)
            if (known is None or known.end is not line.end) and after.match.rules.outcome(line.end):
                yield Finished(line_id)
