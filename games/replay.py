"""The replay file: a match as versioned JSON, checked by playing it again."""

import json
from itertools import chain, groupby, repeat
from typing import Annotated, Any, Literal

from pydantic import Field

from games.chance import Seed
from games.errors import InputError, Model, quoted, validated
from games.match import Match, Mover
from games.registry import rules as rules_of
from games.rules import Count, Outcome
from games.text import decode_json

FORMAT = "pentacade-replay"
VERSION = 1
MAX_REPLAY_BYTES = 64 * 2**20


class ReplayMismatch(InputError):
    """The file is well-formed, but the game that it claims does not follow from its moves."""


class Result(Model):
    outcome: Outcome | None
    score: int
    moves: Count


class Replay(Model):
    format: Literal["pentacade-replay"]
    version: int
    game: str
    rules_version: int
    seed: Seed
    start: dict[str, Any]
    actions: list[Any]
    movers: list[tuple[Annotated[str, Field(max_length=1000)], Count]]
    """Runs of moves: who, and how many in a row."""
    result: Result


def write_replay(match: Match[Any, Any]) -> bytes:
    rules = match.rules
    replay = {
        "format": FORMAT,
        "version": VERSION,
        "game": rules.name,
        "rules_version": rules.version,
        "seed": match.seed,
        "start": rules.position(match.start),
        "result": _result(match).model_dump(),
        "movers": [
            [name, sum(count for _, count in runs)]
            for name, runs in groupby(match.line.counted_runs(), lambda each: each[0].mover.name)
        ],
        "actions": [rules.action_to_json(action) for action in match.actions],
    }
    return json.dumps(replay, separators=(",", ":")).encode() + b"\n"


def parse_replay(data: bytes) -> Replay:
    """Checks a replay's form, without playing it."""
    if len(data) > MAX_REPLAY_BYTES:
        raise InputError(f"the replay is larger than the limit of {MAX_REPLAY_BYTES:,} bytes")
    try:
        document = decode_json(data, "it")
    except InputError as error:
        raise InputError(f"the replay is damaged: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this file is not a Pentacade replay")
    _refuse_newer("format", document.get("version"), VERSION)
    replay = validated(Replay, document, "the replay is damaged: replay")
    _refuse_newer("rules", replay.rules_version, rules_of(replay.game).version)
    if sum(count for _, count in replay.movers) != len(replay.actions):
        raise InputError("the replay is damaged: it does not name one mover for each action")
    return replay


def play_replay(replay: Replay) -> Match[Any, Any]:
    """The match, after playing every move through the rules."""
    rules = rules_of(replay.game)
    try:
        match = Match.begin(rules, rules.parse(replay.start), replay.seed)
    except InputError as error:
        raise InputError(f"the replay is damaged: {error}") from None
    movers = chain.from_iterable(repeat(mover, count) for mover, count in replay.movers)
    for number, (action, mover) in enumerate(zip(replay.actions, movers, strict=True), start=1):
        try:
            match = match.play(rules.legal_action(match.state, action), Mover(mover))
        except InputError as error:
            raise ReplayMismatch(f"the replay is damaged at move {number}: {error}") from None
    if (result := _result(match)) != replay.result:
        raise ReplayMismatch(f"the replay is damaged: it claims {replay.result}, but its moves give {result}")
    return match


def read_replay(data: bytes) -> Match[Any, Any]:
    return play_replay(parse_replay(data))


def _result(match: Match[Any, Any]) -> Result:
    rules, state = match.rules, match.state
    return Result(outcome=rules.outcome(state), score=rules.score(state), moves=state.moves)


def _refuse_newer(what: str, version: object, newest: int) -> None:
    if not isinstance(version, int) or version < 1:
        raise InputError(f"the replay is damaged: its {what} version is {quoted(version)}")
    if version > newest:
        raise InputError(
            f"the replay comes from a newer version of Pentacade ({what} version {quoted(version)}; "
            f"this one reads up to {newest}). Upgrade to open it"
        )
