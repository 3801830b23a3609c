"""The results file: what has been played so far, and what the statistics make of it."""

import json
from pathlib import Path
from typing import cast

from pydantic import ConfigDict

from ai.arena.document import Comparison, Document, GameEntry, Ranked, Summary, Terms
from ai.arena.game import POINTS
from ai.arena.plan import Plan, Slot
from ai.arena.rows import Played, Row
from ai.runtime.entrant import Entrant
from games.chance import Seed
from games.errors import InputError, Model, quoted, validated
from games.text import decode_json, read_file

FORMAT = "pentacade-results"
VERSION = 2
MAX_RESULTS_BYTES = 512 * 2**20


class _StoredAgent(Model):
    model_config = ConfigDict(extra="ignore")
    agent: str
    fingerprint: str | None
    games: list[Row]


class _Stored(Model):
    model_config = ConfigDict(extra="ignore")
    agents: list[_StoredAgent]


class _StoredSeed(Model):
    model_config = ConfigDict(extra="ignore")
    seed: Seed


class Results:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.played: list[dict[Slot, Row]] = [{} for _ in plan.agents]
        self._index_of = {agent.label: index for index, agent in enumerate(plan.agents)}
        self._fingerprints = [fingerprint(agent) for agent in plan.agents]
        conditions = plan.conditions
        self._terms = Terms(
            game=conditions.game,
            rules_version=conditions.rules.version,
            settings=conditions.settings,
            start=conditions.model_dump(mode="json")["start"],
            seed=conditions.seed,
            max_moves=conditions.max_moves,
            move_timeout=conditions.move_timeout,
            round_robin=plan.round_robin,
            opponent=plan.opponent.label if plan.opponent else None,
            opponent_fingerprint=fingerprint(plan.opponent) if plan.opponent else None,
        )

    @property
    def finished(self) -> int:
        return sum(map(len, self.played)) // (2 if self.plan.round_robin else 1)

    @property
    def total(self) -> int:
        return self.plan.total_games

    def add(self, index: int, slot: Slot, played: Played, replay: str | None) -> None:
        """Records an agent's game, and the path of its replay. In a round robin, both agents list it."""
        self.played[index][slot] = played.row.model_copy(update={"replay": replay})
        if slot.rival and played.opponent_row:
            row = played.opponent_row.model_copy(update={"replay": replay})
            self.played[self._index_of[slot.rival]][slot.opposite(self.plan.agents[index].label)] = row

    def rows(self) -> list[list[Row]]:
        """Returns each agent's finished games, in the plan's order."""
        return [
            [played[slot] for slot in self.plan.slots_of(index) if slot in played]
            for index, played in enumerate(self.played)
        ]

    def checkpoint(self) -> Document:
        """Returns the document without its statistics, which are too slow to work out after every game."""
        return self._document([{"games": len(played)} for played in self.played], [], {})

    def document(self) -> Document:
        from ai.arena.statistics import analyse

        return self._document(*analyse(self.plan, self.rows()))

    def resume(self, path: Path) -> list[str]:
        """Takes over an earlier file's games. Gives the agents that have changed since, and start again."""
        data = read_file(path, MAX_RESULTS_BYTES)
        try:
            return self._take_over(self._read(data))
        except InputError as error:
            raise InputError(f"cannot resume {path}: {error}") from None

    def _take_over(self, stored: _Stored) -> list[str]:
        labels = [agent.label for agent in self.plan.agents]
        for earlier in stored.agents:
            if earlier.agent not in labels and earlier.games:
                raise InputError(f"it holds games of {earlier.agent}, which this run leaves out")
        scores = {row.score for earlier in stored.agents for row in earlier.games}
        if len(self.plan.conditions.rules.seats) > 1 and (odd := scores - set(POINTS.values()) - {0}):
            raise InputError(f"a game of two players scores 0, 0.5 or 1, and it holds {quoted(min(odd))}")
        changed = []
        for earlier in stored.agents:
            games = {self._slot_of(row): row for row in earlier.games}
            for index in (index for index, label in enumerate(labels) if label == earlier.agent):
                if not games.keys() <= set(self.plan.slots_of(index)):
                    raise InputError(f"it holds games beyond --games {self.plan.games}")
                if earlier.fingerprint == self._fingerprints[index]:
                    self.played[index].update(games)
                elif games:
                    changed.append(earlier.agent)
        # A game against an agent that has changed is played again too.
        for label, played in zip(labels, self.played, strict=True):
            for slot in list(played):
                if slot.rival and slot.opposite(label) not in self.played[self._index_of[slot.rival]]:
                    del played[slot]
        return changed

    def _slot_of(self, row: Row) -> Slot:
        seats = self.plan.conditions.rules.seats
        seat = seats.index(row.seat) if row.seat in seats else 0
        return Slot(row.seed, seat, row.opponent if self.plan.round_robin else None)

    def _read(self, data: bytes) -> _Stored:
        document = decode_json(data, "it")
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("it is not a results file of `pentacade bench`")
        if (version := document.get("version")) not in range(1, VERSION + 1):
            advice = ". Upgrade to open it" if isinstance(version, int) and version > VERSION else ""
            raise InputError(
                f"its format version is {quoted(version)}, and this release reads up to {VERSION}{advice}"
            )
        document.setdefault("round_robin", False)  # Version 1 had none.
        for name, now in self._terms.items():
            if document.get(name) != now:
                raise InputError(_difference(name, document.get(name), now))
        return validated(_Stored, document, "results")

    def _document(self, summaries: list[Summary], ranking: list[Ranked], comparison: Comparison) -> Document:
        columns = zip(self.plan.agents, self._fingerprints, summaries, self.rows(), strict=True)
        return {
            "format": FORMAT,
            "version": VERSION,
            **self._terms,
            "start_name": self.plan.conditions.start_name,
            "games_per_agent": self.plan.games_per_agent,
            "complete": self.finished == self.total,
            "ranking": ranking,
            "comparison": comparison,
            "agents": [
                {
                    "agent": agent.label,
                    "fingerprint": mark,
                    "summary": summary,
                    "games": [cast(GameEntry, row.model_dump(exclude_unset=True)) for row in rows],
                }
                for agent, mark, summary, rows in columns
            ],
        }


def stored_seed(path: Path) -> int:
    """Returns the first seed of an earlier results file. Raises InputError."""
    return validated(_StoredSeed, decode_json(read_file(path, MAX_RESULTS_BYTES), str(path)), str(path)).seed


def is_two_player(document: Document) -> bool:
    return bool(document["opponent"] or document["round_robin"])


def to_json(document: Document) -> bytes:
    return json.dumps(document, indent=1, allow_nan=False).encode() + b"\n"


def fingerprint(entrant: Entrant) -> str | None:
    """Returns a hash of the user's code or weights behind an agent, to notice when they change."""
    return entrant.snapshot.fingerprint if entrant.snapshot else None


def _difference(name: str, before: object, now: object) -> str:
    if name == "opponent_fingerprint":
        return "the opponent's file has changed since"
    if name == "round_robin":
        return f"it was played {'with' if before else 'without'} --round-robin"
    if name == "start":
        return "its games began from another position"
    if isinstance(before, dict) and isinstance(now, dict):
        name = next(
            key for key in (*now, *before) if (key in before, before.get(key)) != (key in now, now.get(key))
        )
        before, now = before.get(name), now.get(name)
    return f"it was played with {name} {quoted(before)}, not {quoted(now)}"
