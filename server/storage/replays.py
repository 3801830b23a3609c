"""Checks an uploaded replay, which takes too long for the server's own process."""

from base64 import b64decode
from typing import Any

from games.errors import InputError
from games.linear import Match
from games.replay import parse_replay, play_replay
from server.storage.chunks import chunks_from


class Session:
    def read(self, data: str, most_moves: int) -> dict[str, Any]:
        replay = parse_replay(b64decode(data))
        if len(replay.actions) > most_moves:
            raise InputError(f"the replay has more than the limit of {most_moves:,} moves")
        checked = play_replay(replay)
        match = Match(checked.rules, checked.start, checked.seed)
        match.actions = checked.actions
        match.movers = [name for name, count in replay.movers for _ in range(count)]
        return {
            "game": replay.game,
            "seed": match.seed,
            "start": match.rules.position(match.start),
            "result": replay.result.model_dump(),
            "chunks": list(chunks_from(match, 0)),
        }
