"""Makes and prints the one decision of `pentacade debug`."""

import json
import sys
from bdb import BdbQuit
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import click

from ai.arena.command_line import read_start
from ai.commands.options import FAILED_CHECK, warn_if_unconfined
from ai.folders import data_folder
from ai.player import Move, agent_seed
from ai.position_text import draw_position
from ai.runtime.entrant import Entrant, command_line_entrants, is_class_folder
from ai.runtime.faults import AgentFault, fault_of
from ai.runtime.folder import is_python
from ai.runtime.loader import load_agent_class
from ai.runtime.outside import describe
from ai.runtime.seat import LocalSeat, Seat, open_seat
from ai.runtime.snapshot import Snapshots
from ai.runtime.text import printable
from games.errors import InputError
from games.match import AnyMatch, Match, opening
from games.registry import rules as rules_of
from games.replay import MAX_REPLAY_BYTES, read_replay
from games.rules import AnyRules
from games.text import read_file


class Situation(NamedTuple):
    """The command line's choice of a position."""

    position: Path | None
    replay: Path | None
    move: int | None
    settings: Mapping[str, str]
    seed: int | None

    def replayed(self) -> AnyMatch | None:
        if not self.replay:
            return None
        match = read_replay(read_file(self.replay, MAX_REPLAY_BYTES))
        last_turn = match.index - bool(match.index and match.rules.outcome(match.state))
        return match.seek(last_turn if self.move is None else self.move)

    def begun(self, rules: AnyRules) -> AnyMatch:
        settings, start = read_start(rules, self.settings, self.position)
        seed = 1 if self.seed is None else self.seed
        return Match.begin(rules, rules.parse(start) if start else opening(rules, seed, **settings), seed)


def decide_once(spec: str, game: str | None, situation: Situation, trust: bool) -> None:
    """Exits with 1 if the agent has a fault."""
    replayed = situation.replayed()
    if replayed and game not in (None, replayed.rules.name):
        raise InputError(f"{situation.replay} is a game of {replayed.rules.name}, not of {game}")
    game = replayed.rules.name if replayed else game
    (entrant, *_) = command_line_entrants(game, spec, data_folder(), trust)
    if entrant.kind == "file" and is_class_folder(spec):
        raise InputError(f"debug takes one agent, such as {entrant.label}, rather than a folder of them")
    with ExitStack() as stack:
        try:
            rules, seat = _open_seat(entrant, game, stack)
            match = replayed or situation.begun(rules)
            if rules.outcome(match.state):
                raise InputError("the game is over in that position, so there is no move to make")
            click.echo(printable(draw_position(rules, match.state)) + "\n")
            seed = match.seed if situation.seed is None else situation.seed
            try:
                seat.begin(agent_seed(seed, rules.mover(match.state)))
                move = seat.move(match.state, True, lambda: (match.start, match.actions))
            finally:
                click.echo(seat.take_printed().tail, nl=False)
        except AgentFault as failed:
            if not isinstance(failed.__cause__, BdbQuit):  # That is only someone leaving the debugger.
                click.echo(f"{failed.fault.traceback}{failed.fault.kind}: {failed}", err=True)
            sys.exit(FAILED_CHECK)
    click.echo(printable("\n".join(_explain(rules, move))))


def _open_seat(entrant: Entrant, game: str | None, stack: ExitStack) -> tuple[AnyRules, Seat]:
    if entrant.kind == "file" and entrant.file and is_python(entrant.file):
        try:
            agent = load_agent_class(entrant.file, game)
        except (Exception, SystemExit) as error:
            raise fault_of(error, "load") from error
        rules = rules_of(agent.game)
        return rules, LocalSeat(rules, lambda: agent(**entrant.values), is_built_in=False)
    if entrant.kind == "file":
        warn_if_unconfined(entrant.trusted)
        entrant = stack.enter_context(closing(Snapshots())).take(entrant)
    rules = rules_of(game or describe(entrant).game)
    return rules, stack.enter_context(closing(open_seat(rules, entrant)))


def _explain(rules: AnyRules, move: Move) -> Iterator[str]:
    insight = move.insight or {}
    if candidates := insight.get("candidates"):
        yield f"Candidates, in {insight['unit']}:" if "unit" in insight else "Candidates:"
        actions = [json.dumps(each.get("action")) for each in candidates]
        for action, each in sorted(
            zip(actions, candidates, strict=True), key=lambda it: -it[1].get("value", -1e300)
        ):
            figures = [f"{name} {value:,}" for name, value in each.items() if name != "action"]
            yield f"  {action:{max(map(len, actions))}}  {', '.join(figures)}".rstrip()
    yield f"Plays {json.dumps(rules.action_to_json(move.action))}, after {1000 * move.seconds:,.1f} ms."
    if "why" in insight:
        yield f"Why: {insight['why']}"
