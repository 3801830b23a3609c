"""Analysis boards: rooms in which one person holds every seat, and the stored copies that links lead to."""

import time

from msgspec.structs import replace

from games.engine.live_game import Seat
from games.engine.snapshot import Snapshot
from games.errors import InputError
from games.game import Game
from games.match import AnyMatch
from server.live.new_game import Start, new_game
from server.live.registry import RoomRegistry
from server.live.room import Room
from server.storage.library import Library
from server.storage.record import Record, SavedGame

MAX_LINKED_MOVES = 100_000


def open_new(rooms: RoomRegistry, game: Game, start: Start, visitor: str, agent: str) -> Room:
    saved = new_game(game, start, ())
    snapshot = Snapshot(_seats(saved.match, visitor, agent), line=0)
    saved = SavedGame(replace(saved.record, origin="analysis"), saved.match, snapshot)
    return rooms.open(visitor, saved, snapshot, 0, is_stored=False)


def open_stored(
    rooms: RoomRegistry, saved: SavedGame, visitor: str, agent: str, line: int | None, move: int | None
) -> Room:
    """Opens a visitor's own board to go on with. Anyone else's is copied at their first change."""
    if saved.record.origin != "analysis":
        raise InputError("that is a game, not an analysis; open it as a replay and press Analyse")
    if line is None and saved.snapshot and saved.snapshot.line in saved.match.lines:
        line = saved.snapshot.line
    match = saved.match.seek(move, line)
    snapshot = Snapshot(_seats(match, visitor, agent), match.line_id, match.index)
    return rooms.open(visitor, saved, snapshot, 0, is_stored=True)


def count_moves(match: AnyMatch) -> int:
    return sum(line.length - line.fork for line in match.lines.values())


def store_lines(library: Library, record: Record, match: AnyMatch) -> str:
    """Returns the id of a copy that is in nobody's History, and so never changes. Raises InputError."""
    if count_moves(match) > MAX_LINKED_MOVES:
        raise InputError(f"a link holds at most {MAX_LINKED_MOVES:,} moves; download the replay instead")
    now = time.time()
    copy = Record(
        settings=record.settings, origin="analysis", nicknames=record.nicknames, finished=now, updated=now
    )
    return library.add_game(SavedGame(copy, match))


def _seats(match: AnyMatch, visitor: str, agent: str) -> tuple[Seat, ...]:
    return (Seat(visitor, agent, help=frozenset({"thinking"})),) * len(match.rules.seats)
