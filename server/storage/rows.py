"""Turns a game into the rows of its tables, and back."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import convert, to_builtins
from msgspec.structs import asdict
from sqlalchemy import Connection, Table, select

from games.engine.credit import credit_of
from games.engine.snapshot import Snapshot
from games.line import AnyLine, Line, PackedSegment, Run, advance
from games.match import AnyMatch, Match
from games.registry import rules as rules_of
from games.rules import A, AnyRules, Rules, S
from server.storage import schema
from server.storage.record import Record, SavedGame, outcome_for

Row = dict[str, Any]


class GameRows(NamedTuple):
    game: Row
    lines: list[Row]
    segments: list[Row]


def changed_rows(saved: SavedGame, stored: AnyMatch | None) -> Iterator[tuple[Table, Row]]:
    """Yields the rows that differ from those of `stored`, the match as the database last had it."""
    record, match, rules = saved.record, saved.match, saved.match.rules
    main = match.lines[match.main_id]
    yield (
        schema.games,
        {
            **asdict(record),
            **_result(record, rules, main),
            "game": rules.name,
            "rules_version": rules.version,
            "seed": match.seed,
            "settings": record.settings_key,
            "snapshot": saved.snapshot and saved.snapshot.to_json(),
            "credits": to_builtins([credit_of(main, seat) for seat in range(len(rules.seats))]),
            "line_count": len(match.lines),
            "length": main.length,
        },
    )
    for line_id, line in match.lines.items():
        earlier = stored.lines.get(line_id) if stored else None
        if earlier is line:
            continue
        key = {"game_id": record.id, "line": line_id}
        shape = {"parent": line.parent, "fork": line.fork, "length": line.length}
        yield schema.lines, {**key, **shape, "runs": to_builtins(line.runs), "end": rules.position(line.end)}
        first = _first_unsaved(line, earlier)
        for segment in (line.tail,) if first == line.tail.first else line.segments:
            if segment.first >= first:
                yield schema.segments, {**key, "first": segment.first, "data": segment.pack(rules)}
        if not (earlier and earlier.end is line.end) and record.is_ranked(rules, line):
            yield schema.scores, {**key, **_score(record, rules, line)}
        if record.contest and record.finished and line_id == 0:
            yield schema.contest_results, _contest_result(record, rules, line)


def select_rows(connection: Connection, key: str) -> GameRows | None:
    def rows(table: Table, column: str = "game_id") -> list[Row]:
        query = select(table).where(table.c[column] == key).order_by(*table.primary_key)
        return [
            {str(name): value for name, value in row.items()} for row in connection.execute(query).mappings()
        ]

    found = rows(schema.games, "id")
    return GameRows(found[0], rows(schema.lines), rows(schema.segments)) if found else None


def game_from_rows(rows: GameRows) -> SavedGame:
    """Unpacks no more than the last position of each line. Raises InputError if the rules have changed."""
    rules, seed = rules_of(rows.game["game"]), rows.game["seed"]
    rules.check_version(rows.game["rules_version"])
    own: dict[int, list[PackedSegment[Any, Any]]] = {row["line"]: [] for row in rows.lines}
    for row in rows.segments:
        own[row["line"]].append(PackedSegment(rules, seed, row["first"], row["data"]))

    lines: dict[int, AnyLine] = {}
    in_order = [row for row in rows.lines if row["parent"] is None]
    for row in in_order:
        in_order += [branch for branch in rows.lines if branch["parent"] == row["line"]]
        *body, tail = packed = own[row["line"]]
        inherited = () if row["parent"] is None else lines[row["parent"]].segments
        shared = [segment for segment in inherited if segment.first < packed[0].first]
        end = rules.parse(row["end"]) if row["end"] else _played_out(rules, tail, seed)
        runs = convert(row["runs"], tuple[Run, ...])
        lines[row["line"]] = Line(
            (*shared, *body), tail, row["length"], end, runs, row["parent"], row["fork"]
        )

    main_id, main = next(iter(lines.items()))
    match = Match(rules, seed, dict(sorted(lines.items())), main_id, main.length, main.end, max(lines) + 1)
    record = convert({**rows.game, "settings": json.loads(rows.game["settings"])}, Record)
    return SavedGame(record, match, convert(rows.game["snapshot"], Snapshot | None))


def _first_unsaved(line: AnyLine, earlier: AnyLine | None) -> int:
    """Returns the move from which segments must be written, for the line's rows to have no gap."""
    first = line.segment_at(line.fork).first
    if earlier is None:
        return first
    return earlier.tail.first if line.fork >= earlier.fork else min(first, earlier.tail.first)


def _result(record: Record, rules: AnyRules, line: AnyLine) -> Row:
    """A win against the clock has minus its ticks as its score, so that the highest is always the best."""
    score, outcome = rules.score(line.end), rules.outcome(line.end)
    if outcome == "win" and rules.is_ranked_by_time(record.settings) and (ticks := rules.clock(line.end)):
        score = -ticks
    return {"score": score, "moves": line.end.moves, "outcome": outcome}


def _score(record: Record, rules: AnyRules, line: AnyLine) -> Row:
    credit = credit_of(line, record.seat)
    return {
        **_result(record, rules, line),
        "outcome": outcome_for(record.seat, rules.outcome(line.end)),
        "game": rules.name,
        "settings": record.settings_key,
        "opponent": credit_of(line, 1 - record.seat).only_agent,
        "visitor": record.visitor,
        "kind": credit.kind,
        "agents": credit.agents,
        "finished": record.updated,
    }


def _contest_result(record: Record, rules: AnyRules, line: AnyLine) -> Row:
    who = {"contest": record.contest, "visitor": record.visitor, "kind": credit_of(line, 0).kind}
    result = {"score": rules.score(line.end), "moves": line.end.moves, "finished": record.finished}
    return {**who, **result, "replay": record.id}


def _played_out(rules: Rules[S, A], segment: PackedSegment[S, A], seed: int) -> S:
    state = segment.start
    for action in segment.actions:
        state = advance(rules, state, action, seed)
    return state
