"""What a live game needs besides its match to go on later, or in another process."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from games.engine.live_game import LiveGame, Seat, Speed
from games.engine.moves import pause
from games.engine.step import begin
from games.game import Game
from games.match import AnyMatch


class Snapshot(Struct, frozen=True):
    seats: tuple[Seat, ...]
    line: int
    index: int | None = None
    """None at the line's end."""
    drivers: tuple[tuple[int, int, Any], ...] = ()
    """A line, its length and the driver at its end. Read back from JSON, a driver is a dict."""
    preferences: Mapping[str, Any] = {}
    speed: Speed = 1

    def to_json(self) -> Any:
        return to_builtins(self, enc_hook=lambda _rules: None)


def take_snapshot(live: LiveGame) -> Snapshot:
    match, at_end = live.match, live.match.at_end
    by_line = {**live.parked, match.line_id: live.driver} if at_end and not live.other else live.parked
    drivers = tuple([(line_id, match.lines[line_id].length, driver) for line_id, driver in by_line.items()])
    index = None if at_end else match.index
    return Snapshot(live.seats, match.line_id, index, drivers, live.preferences, live.speed)


def restore(game: Game, match: AnyMatch, snapshot: Snapshot, tick: int) -> LiveGame:
    """Returns the live game, paused if it is real-time and under way."""
    # Since the snapshot was taken, another tab may have deleted a line or played on in it.
    lengths = {line_id: line.length for line_id, line in match.lines.items()}
    fits = (snapshot.index or 0) <= lengths.get(snapshot.line, -1)
    match = match.seek(snapshot.index, snapshot.line) if fits else match.seek(line_id=match.main_id)
    parked = {
        line_id: convert(driver, game.driver, dec_hook=lambda _type, _null: game.rules).released()
        for line_id, length, driver in snapshot.to_json()["drivers"]
        if lengths.get(line_id) == length
    }
    live = begin(game, match, snapshot.seats, tick)
    match = live.match
    driver = parked.pop(match.line_id, live.driver) if match.at_end else live.driver
    live = replace(
        live,
        driver=driver.configured(snapshot.preferences),
        parked=parked,
        preferences=snapshot.preferences,
        speed=snapshot.speed,
        other=live.other and replace(live.other, driver=driver.configured(snapshot.preferences)),
    )
    under_way = match.index or driver != driver.restarted()
    return pause(live, tick, automatic=True) if driver.realtime and under_way else live
