"""Checks a replay file in a worker, since playing it again takes too long for the server's own process."""

import time
from base64 import b64decode, b64encode
from collections import defaultdict
from contextlib import closing

from games.errors import InputError
from games.replay import parse_replay, person_in, play_replay
from server.agents.pool import AGENT_NICENESS, Pool
from server.agents.process import WorkerError
from server.storage.record import Record, SavedGame
from server.storage.rows import GameRows, Row, changed_rows, game_from_rows

CHECK_SECONDS = 120


def check_replay(pool: Pool, data: bytes, max_moves: int) -> SavedGame:
    """Raises InputError for a file that is damaged, too long, or from a newer version."""
    try:
        with pool.dedicated(__name__, AGENT_NICENESS) as worker, closing(worker.open()) as channel:
            rows = channel.call("read", CHECK_SECONDS, data=b64encode(data).decode(), max_moves=max_moves)
    except WorkerError as error:
        raise InputError(f"the replay could not be checked: {error}") from None
    segments = [{**row, "data": b64decode(row["data"])} for row in rows["segments"]]
    return game_from_rows(GameRows(rows["games"][0], rows["lines"], segments))


class Session:
    """The worker's side."""

    def read(self, data: str, max_moves: int) -> dict[str, list[Row]]:
        replay = parse_replay(b64decode(data))
        if sum(len(moves.actions) for moves in (replay, *replay.variations)) > max_moves:
            raise InputError(f"the replay has more than the limit of {max_moves:,} moves")
        match = play_replay(replay)
        by_hand = {run.seat for run in match.line.runs if run.mover.person}
        record = Record(
            settings=match.rules.settings(match.start),
            origin="replay",
            seat=min(by_hand, default=0),
            nicknames={person_in(seat): name for seat, name in enumerate(replay.nicknames) if name},
            finished=time.time(),
            updated=time.time(),
        )
        rows = defaultdict(list)
        for table, row in changed_rows(SavedGame(record, match), None):
            rows[table.name].append(
                {**row, "data": b64encode(row["data"]).decode()} if "data" in row else row
            )
        return rows
