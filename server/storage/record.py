"""A game as it is stored: its match, who played it and how, and what came of it."""

import json
import secrets
from bisect import bisect_left
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, Self

from games import replay
from games.linear import PERSON, Match
from games.registry import rules as rules_of
from games.rules import Outcome
from server import quick_json
from server.quick_json import encode
from server.storage.chunks import Chunk, chunks_from

Kind = Literal["human", "assisted", "ai"]
KINDS: tuple[Kind, ...] = ("human", "assisted", "ai")
FRIEND = "friend"
"""An opponent who was invited, where PERSON shares the host's screen."""
_AGENTS_NAMED = 4


def new_id() -> str:
    return secrets.token_urlsafe(12)


@dataclass
class Conduct:
    """All that decides which list a score goes in."""

    own_start: bool = False
    """It began from a position that someone supplied, with any score that they liked."""
    chosen_seed: bool = False
    rewound: bool = False
    advised: bool = False
    """A hint was asked for, or an agent's thinking was on offer."""
    by_person: bool = False
    changed_opponent: bool = False
    agents: tuple[str, ...] = ()
    """Those that moved in the person's seat."""

    def credit(self, agent: str) -> None:
        if agent not in self.agents and len(self.agents) < _AGENTS_NAMED:
            self.agents += (agent,)

    @property
    def kind(self) -> Kind:
        if self.agents and not (self.by_person or self.rewound):
            return "ai"
        return "assisted" if self.agents or self.advised or self.rewound or self.chosen_seed else "human"


@dataclass(eq=False)
class Record:
    game: str
    rules_version: int
    seed: int
    start: str
    """The position, as JSON."""
    settings: dict[str, Any]
    conduct: Conduct
    id: str = field(default_factory=new_id)
    visitor: str | None = None
    guest: str | None = None
    seat: int = 0
    opponent: str | None = None
    score: int = 0
    moves: int = 0
    outcome: Outcome | None = None
    finished: float | None = None
    """When. A finished record never changes again."""
    chunks: list[Chunk] = field(default_factory=list)

    @classmethod
    def of(cls, match: Match[Any, Any], settings: dict[str, Any], conduct: Conduct) -> Self:
        rules = match.rules
        return cls(
            rules.name, rules.version, match.seed, encode(rules.position(match.start)), settings, conduct
        )

    @classmethod
    def from_row(cls, row: dict[str, Any], chunks: list[Chunk]) -> Self:
        conduct = Conduct(**{**row["conduct"], "agents": tuple(row["conduct"]["agents"])})
        row = {**row, "settings": json.loads(row["settings"]), "conduct": conduct, "chunks": chunks}
        return cls(**{each.name: row[each.name] for each in fields(cls)})

    def to_row(self) -> dict[str, Any]:
        """A value for each column, as SQLite takes it, among others that it ignores."""
        stored = {
            "settings": self.settings_key,
            "conduct": quick_json.encode(vars(self.conduct)),
            "nickname": None,
        }
        return {**vars(self), **stored, "kind": self.conduct.kind, "ranked": self.ranked}

    @cached_property
    def settings_key(self) -> str:
        return json.dumps(self.settings, sort_keys=True)

    @property
    def ranked(self) -> bool:
        """Of two-player games, only wins and draws against one agent are listed."""
        if self.finished is None or self.conduct.own_start or self.conduct.changed_opponent:
            return False
        lost = self.outcome == ("loss", "win")[self.seat]
        return self.opponent is None or not (lost or self.opponent in (PERSON, FRIEND))

    @property
    def length(self) -> int:
        return self.chunks[-1].end if self.chunks else 0

    def catch_up(self, match: Match[Any, Any]) -> None:
        """Takes in the moves made since the last call."""
        self.chunks += chunks_from(match, self.length)
        rules, state = match.rules, match.state
        self.score, self.moves, self.outcome = rules.score(state), state.moves, rules.outcome(state)

    def chunks_from(self, index: int) -> list[Chunk]:
        return self.chunks[bisect_left(self.chunks, (index,)) :]

    def rewound_to(self, index: int) -> "Record":
        """The record in which play goes on from that move: a new one, if this one is finished."""
        return replace(
            self,
            id=self.id if self.finished is None else new_id(),
            finished=None,
            conduct=replace(self.conduct, rewound=True),
            chunks=[chunk for chunk in self.chunks if chunk.end <= index],
        )

    def opening(self) -> Match[Any, Any]:
        rules = rules_of(self.game)
        return Match(rules, rules.parse(json.loads(self.start)), self.seed)

    def replay_file(self) -> bytes:
        """What `games.replay.write_replay` gives, without playing the game again."""
        runs = json.loads(f"[{','.join(chunk.movers[1:-1] for chunk in self.chunks)}]")
        head = {
            "format": replay.FORMAT,
            "version": replay.VERSION,
            "game": self.game,
            "rules_version": self.rules_version,
            "seed": self.seed,
            "start": json.loads(self.start),
            "result": {"outcome": self.outcome, "score": self.score, "moves": self.moves},
            "movers": [[who, sum(count for _, count in run)] for who, run in groupby(runs, itemgetter(0))],
        }
        actions = ",".join(chunk.actions for chunk in self.chunks)
        return f'{encode(head)[:-1]},"actions":[{actions}]}}\n'.encode()
