"""A match's moves as runs of JSON text, which can be stored, joined and replayed a little at a time."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from games.linear import Match
from server.quick_json import encode

CHUNK_MOVES = 500


class Chunk(NamedTuple):
    first: int
    size: int
    actions: str
    """The items of a JSON array."""
    movers: str
    """A JSON array of runs: who, and how many moves in a row."""

    @property
    def end(self) -> int:
        return self.first + self.size


def chunks_from(match: Match[Any, Any], start: int) -> Iterator[Chunk]:
    for first in range(start, len(match.actions), CHUNK_MOVES):
        part = slice(first, first + CHUNK_MOVES)
        actions = list(map(match.rules.action_to_json, match.actions[part]))
        movers = [(mover, len(list(run))) for mover, run in groupby(match.movers[part])]
        yield Chunk(first, len(actions), encode(actions)[1:-1], encode(movers))


def play_chunks(match: Match[Any, Any], chunks: Sequence[Chunk]) -> Iterator[None]:
    """Plays one move for each item that is taken. Raises IllegalAction."""
    for chunk in chunks:
        movers = [mover for mover, count in json.loads(chunk.movers) for _ in range(count)]
        for action, mover in zip(json.loads(f"[{chunk.actions}]"), movers, strict=True):
            match.play(match.rules.legal_action(match.state, action), mover)
            yield
