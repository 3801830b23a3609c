"""The replay file: a match as versioned JSON, checked by playing it again."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat, zip_longest
from typing import Annotated, Literal

from msgspec import json
from pydantic import Field

from games.chance import Seed
from games.errors import InputError, Model, quoted, validated
from games.line import MAX_STAMP_PRESSES, MAX_STAMP_TICKS, AnyLine, Help
from games.match import MAX_LINES, PERSON, AnyMatch, Match, Mover
from games.registry import rules as rules_of
from games.rules import A, AnyRules, Count, Outcome, Position, Rules, S, Stamp, State
from games.text import Nickname, decode_json

FORMAT = "pentacade-replay"
VERSION = 2
MAX_REPLAY_BYTES = 64 * 2**20

Name = Annotated[str, Field(max_length=1000)]
Ticks = Annotated[int, Field(strict=True, ge=0, le=MAX_STAMP_TICKS)]
Presses = Annotated[
    dict[Name, Annotated[int, Field(strict=True, ge=0, le=MAX_STAMP_PRESSES)]], Field(max_length=20)
]


class ReplayMismatch(InputError):
    """The file is well-formed, but the game that it claims does not follow from its moves."""


class Result(Model):
    outcome: Outcome | None
    score: int
    moves: Count


class Moves(Model):
    actions: list[object]
    movers: list[tuple[Name, Count]]
    """Runs of moves: who, and how many in a row."""
    help: Annotated[list[tuple[Count, Help, Count]], Field(max_length=100)] = []
    """A seat, a kind of help, and the first move that the seat made with it."""
    stated: list[tuple[Count, Position]] = []
    """A move after which a person said what chance did, and the position that it led to."""
    stamps: list[tuple[Count, Ticks | None, Presses] | None] = []
    """In a game with a clock, for each action: its seat, the ticks that it took, and the keys pressed."""
    result: Result
    end: Position | None = None
    """The last position, by which a change of rules would be noticed."""


class Variation(Moves):
    parent: Count
    """0 for the main line, or 1 and up for an earlier variation."""
    fork: Count


class Replay(Moves):
    format: Literal["pentacade-replay"]
    version: int
    game: str
    rules_version: int
    seed: Seed
    start: Position
    nicknames: Annotated[list[Nickname], Field(max_length=2)] = []
    """Of the person in each seat."""
    variations: Annotated[list[Variation], Field(max_length=MAX_LINES - 1)] = []


def person_in(seat: int) -> str:
    """Returns the id of the person in a seat of a replay file, which knows people by their seats alone."""
    return f"seat {seat}"


def write_replay(match: AnyMatch, nicknames: Sequence[str | None] = ()) -> bytes:
    rules, order = match.rules, [match.main_id]
    variations = []
    for number, parent in enumerate(order):
        for line_id, line in match.lines.items():
            if line.parent == parent:
                order.append(line_id)
                variations.append({"parent": number, "fork": line.fork, **_write_moves(rules, line)})
    replay = {
        "format": FORMAT,
        "version": VERSION,
        "game": rules.name,
        "rules_version": rules.version,
        "seed": match.seed,
        "start": rules.position(match.start),
        "nicknames": nicknames,
        **_write_moves(rules, match.lines[match.main_id]),
        "variations": variations,
    }
    return json.encode(replay) + b"\n"


def parse_replay(data: bytes) -> Replay:
    """Checks a replay's form, without playing it."""
    if len(data) > MAX_REPLAY_BYTES:
        raise InputError(f"the replay is larger than the limit of {MAX_REPLAY_BYTES:,} bytes")
    document = decode_json(data, "the replay is damaged: it")
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this file is not a Pentacade replay")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"the replay comes from a newer version of Pentacade (format version {quoted(version)}; "
            f"this one reads up to {VERSION}). Upgrade to open it"
        )
    replay = validated(Replay, document, "the replay is damaged: replay")
    if replay.version < 1:
        raise InputError(f"the replay is damaged: its format version is {quoted(replay.version)}")
    rules_of(replay.game).check_version(replay.rules_version)
    for moves in (replay, *replay.variations):
        if sum(count for _, count in moves.movers) != len(moves.actions):
            raise InputError("the replay is damaged: it does not name one mover for each action")
        if len(moves.stamps) not in (0, len(moves.actions)):
            raise InputError("the replay is damaged: it does not have one stamp for each action")
    return replay


def play_replay(replay: Replay) -> AnyMatch:
    """Plays every move of every line through the rules, and returns the match at its main line's end."""
    rules = rules_of(replay.game)
    match = _play_moves(Match.begin(rules, _parse(rules, replay.start), replay.seed), replay, "")
    for number, variation in enumerate(replay.variations, start=1):
        parent = match.lines.get(variation.parent)
        if parent is None or variation.fork >= parent.length or not variation.actions:
            raise InputError(
                f"the replay is damaged: variation {number} does not branch from an earlier line"
            )
        match = _play_moves(
            match.seek(variation.fork, variation.parent), variation, f" in variation {number}"
        )
    return match.seek(line_id=0)


def read_replay(data: bytes) -> AnyMatch:
    return play_replay(parse_replay(data))


def _write_moves(rules: AnyRules, line: AnyLine) -> dict[str, object]:
    """Returns what a line has beyond its fork, in the fields of Moves."""
    first = line.segment_at(line.fork).first
    actions = [action for each in line.segments if each.first >= first for action in each.actions_json(rules)]
    runs = list(line.counted_runs(line.fork))
    helped = {(run.seat, given): run.first for run, _ in reversed(runs) for given in run.mover.help}
    stated = [
        (each.first - 1, rules.position(each.start))
        for each in line.segments
        if each.first > line.fork and each.is_stated
    ]
    has_clock = rules.clock(line.end) is not None
    stamps = [line.stamp_at(index) for index in range(line.fork, line.length)] if has_clock else []
    return {
        "result": _result(rules, line.end).model_dump(),
        "end": rules.position(line.end),
        "movers": [
            # A file's name may hold bytes that are not text.
            (name.encode(errors="replace").decode(), sum(count for _, count in group))
            for name, group in groupby(runs, lambda counted: counted[0].mover.name)
        ],
        "help": sorted((seat, given, move) for (seat, given), move in helped.items()),
        "actions": actions[line.fork - first :],
        **({"stated": stated} if stated else {}),
        **({"stamps": stamps} if any(stamps) else {}),
    }


def _play_moves(match: AnyMatch, moves: Moves, where: str) -> AnyMatch:
    rules, helps, stated = match.rules, list(moves.help), dict(moves.stated)
    if match.start.moves:  # A file of version 1 does not say so.
        helps += [(seat, "position", 0) for seat in range(len(rules.seats))]
    for action, name, stored in zip_longest(moves.actions, _names(moves), moves.stamps):
        if stamp := stored and Stamp(*stored):
            if stamp.seat >= len(rules.seats) or rules.clock(match.state) is None:
                raise ReplayMismatch(f"the replay is damaged{where}: a stamp fits no seat with a clock")
            match = match.with_mover(stamp.seat)
        seat = rules.mover(match.state)
        given = frozenset(kind for to, kind, first in helps if to == seat and first <= match.index)
        mover = Mover(name, person_in(seat) if name == PERSON else "", given)
        try:
            match = _play_move(match, action, mover, stated.pop(match.index, None), stamp)
        except InputError as error:
            raise ReplayMismatch(f"the replay is damaged at move {match.index + 1}{where}: {error}") from None
    if stated:
        raise ReplayMismatch(
            f"the replay is damaged{where}: it has no move {min(stated) + 1} to state chance for"
        )
    if (result := _result(rules, match.state)) != moves.result:
        raise ReplayMismatch(
            f"the replay is damaged{where}: it claims {moves.result}, but its moves give {result}"
        )
    if moves.end is not None and _parse(rules, moves.end) != match.state:
        raise ReplayMismatch(f"the replay is damaged{where}: its moves do not lead to its last position")
    return match


def _play_move(
    match: AnyMatch, given: object, mover: Mover, stated: Position | None, stamp: Stamp | None
) -> AnyMatch:
    rules = match.rules
    action = rules.legal_action(match.state, given)
    result = None if stated is None else rules.parse(stated)
    if result is not None and result not in rules.possible_results(match.state, action):
        raise InputError("no chance leads to the position that is stated for it")
    return match.play(action, mover, result, stamp)


def _names(moves: Moves) -> Iterator[str]:
    return chain.from_iterable(repeat(name, count) for name, count in moves.movers)


def _parse(rules: Rules[S, A], position: Position) -> S:
    try:
        return rules.parse(position)
    except InputError as error:
        raise InputError(f"the replay is damaged: {error}") from None


def _result(rules: AnyRules, state: State) -> Result:
    return Result(outcome=rules.outcome(state), score=rules.score(state), moves=state.moves)
