"""The results file: what has been played so far, and what the statistics make of it."""

import json
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from ai.arena.plan import Plan, Slot
from ai.arena.rows import Row
from ai.runtime.entrant import Entrant
from games.chance import Seed
from games.errors import InputError, Model, quoted, validated
from games.text import decode_json, read_file

FORMAT = "pentacade-results"
VERSION = 1
MAX_RESULTS_BYTES = 512 * 2**20

Document = dict[str, Any]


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
        self._fingerprints = [fingerprint(agent) for agent in plan.agents]
        self._terms = {
            "game": plan.conditions.game,
            "rules_version": plan.conditions.rules.version,
            **plan.conditions.model_dump(mode="json"),
            "opponent": plan.opponent and plan.opponent.label,
            "opponent_fingerprint": plan.opponent and fingerprint(plan.opponent),
        }

    @property
    def finished(self) -> int:
        return sum(map(len, self.played))

    @property
    def total(self) -> int:
        return self.plan.games * len(self.plan.agents)

    def rows(self) -> list[list[Row]]:
        """Returns each agent's finished games, in the plan's order."""
        slots = self.plan.slots()
        return [[played[slot] for slot in slots if slot in played] for played in self.played]

    def checkpoint(self) -> Document:
        """Returns the document without its statistics, which are too slow to work out after every game."""
        return self._document([{"games": len(played)} for played in self.played], {})

    def document(self) -> Document:
        from ai.arena.comparison import Sample, compare
        from ai.arena.estimates import CONFIDENCE, summarise
        from ai.arena.verdict import sentences

        rows = self.rows()
        samples = [
            Sample(agent.label, [row.seed for row in games], [row.score for row in games])
            for agent, games in zip(self.plan.agents, rows, strict=True)
        ]
        comparison = {"metric": "score", "confidence": CONFIDENCE, **compare(samples)}
        comparison["sentences"] = sentences(samples, comparison["pairs"], self._terms["opponent"])
        return self._document([summarise(games) for games in rows], comparison)

    def resume(self, path: Path) -> list[str]:
        """Takes over an earlier file's games. Gives the agents that have changed since, and start again."""
        data = read_file(path, MAX_RESULTS_BYTES)
        try:
            return self._take_over(self._read(data))
        except InputError as error:
            raise InputError(f"cannot resume {path}: {error}") from None

    def _take_over(self, stored: _Stored) -> list[str]:
        slots, seats = set(self.plan.slots()), self.plan.conditions.rules.seats
        labels = [agent.label for agent in self.plan.agents]
        changed = []
        for earlier in stored.agents:
            if earlier.agent not in labels and earlier.games:
                raise InputError(f"it holds games of {earlier.agent}, which this run leaves out")
            games = {
                Slot(row.seed, seats.index(row.seat) if row.seat in seats else 0): row
                for row in earlier.games
            }
            if not games.keys() <= slots:
                raise InputError(f"it holds games beyond --games {self.plan.games}")
            for index in (index for index, label in enumerate(labels) if label == earlier.agent):
                if earlier.fingerprint == self._fingerprints[index]:
                    self.played[index].update(games)
                elif games:
                    changed.append(earlier.agent)
        return changed

    def _read(self, data: bytes) -> _Stored:
        document = decode_json(data, "it")
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("it is not a results file of `pentacade bench`")
        if (version := document.get("version")) != VERSION:
            advice = ". Upgrade to open it" if isinstance(version, int) and version > VERSION else ""
            raise InputError(
                f"its format version is {quoted(version)}, and this release reads {VERSION}{advice}"
            )
        for name, now in self._terms.items():
            if document.get(name) != now:
                raise InputError(_difference(name, document.get(name), now))
        return validated(_Stored, document, "results")

    def _document(self, summaries: list[dict[str, Any]], comparison: dict[str, Any]) -> Document:
        columns = zip(self.plan.agents, self._fingerprints, summaries, self.rows(), strict=True)
        return {
            "format": FORMAT,
            "version": VERSION,
            **self._terms,
            "games_per_agent": self.plan.games,
            "complete": self.finished == self.total,
            "comparison": comparison,
            "agents": [
                {
                    "agent": agent.label,
                    "fingerprint": mark,
                    "summary": summary,
                    "games": [row.to_json() for row in rows],
                }
                for agent, mark, summary, rows in columns
            ],
        }


def stored_seed(path: Path) -> int:
    """Returns the first seed of an earlier results file. Raises InputError."""
    return validated(_StoredSeed, decode_json(read_file(path, MAX_RESULTS_BYTES), str(path)), str(path)).seed


def to_json(document: Document) -> bytes:
    return json.dumps(document, indent=1, allow_nan=False).encode() + b"\n"


def fingerprint(entrant: Entrant) -> str | None:
    """Returns a hash of the user's code or weights behind an agent, to notice when they change."""
    return entrant.snapshot.fingerprint if entrant.snapshot else None


def _difference(name: str, before: object, now: object) -> str:
    if name == "opponent_fingerprint":
        return "the opponent's file has changed since"
    if name == "start":
        return "its games began from another position"
    if isinstance(before, dict) and isinstance(now, dict):
        name = next(
            key for key in (*now, *before) if (key in before, before.get(key)) != (key in now, now.get(key))
        )
        before, now = before.get(name), now.get(name)
    return f"it was played with {name} {quoted(before)}, not {quoted(now)}"
