"""Keeps a live game in storage."""

import time

from msgspec.structs import replace

from games.engine.live_game import LiveGame
from games.engine.snapshot import Snapshot, take_snapshot
from games.match import AnyMatch
from server.storage.record import Record, SavedGame, new_id
from server.storage.writer import Writer


class Recording:
    """A `read_only` one is of a game that is not the viewer's to change. Their first change makes a copy."""

    def __init__(self, writer: Writer, saved: SavedGame, *, is_stored: bool, read_only: bool = False) -> None:
        self.record = saved.record
        self.read_only = read_only
        self._writer = writer
        self._match = saved.match
        self._stored: AnyMatch | None = saved.match if is_stored else None

    def has_changed(self, live: LiveGame) -> bool:
        return live.match.lines is not self._match.lines

    def copy_for(self, visitor: str, seat: int) -> None:
        owner = {"visitor": visitor, "guest": None, "deleted_by": None, "contest": None, "seat": seat}
        origin = "analysis" if self.record.origin == "analysis" else "replay"
        self.record = replace(self.record, id=new_id(), origin=origin, **owner)
        self.read_only, self._stored = False, None

    def save(self, live: LiveGame, *, has_ended: bool = False, **owners: object) -> Snapshot:
        """`owners` are fields of the Record. Returns the game's snapshot, whether or not it needed saving."""
        snapshot = take_snapshot(live)
        if self.read_only:
            return snapshot
        record: Record = replace(self.record, **owners)
        if self.has_changed(live) or self._stored is None:
            finished = record.finished or (time.time() if has_ended else None)
            record = replace(record, updated=time.time(), finished=finished)
        elif record.finished:
            return snapshot
        self._writer.save_game(SavedGame(record, live.match, snapshot), self._stored)
        self.record, self._match, self._stored = record, live.match, live.match
        return snapshot

    def delete_for(self, visitor: str, live: LiveGame) -> None:
        self.record = replace(self.record, deleted_by=visitor)
        self._writer.save_game(SavedGame(self.record, live.match, take_snapshot(live)), self._stored)

    def discard_if_empty(self) -> None:
        if not self.read_only and not self._match.line.length:
            self._writer.delete_game(self.record.id)
