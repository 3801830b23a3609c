"""The conformance checks: what the arcade relies on in any agent, built in or not."""

import json
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ai.player import Move
from ai.runtime.faults import AgentFault, Fault
from ai.runtime.seat import Seat
from ai.runtime.text import shortened
from games.errors import IllegalAction, quoted
from games.match import AnyMatch, Match, Mover, opening
from games.rules import AnyRules, Settings, State

SEED = 1
_MAX_RANDOM_MOVES = 300
_MAX_POSITION_CHARACTERS = 2000
_MOVER = Mover("check")

_ADVICE = {
    "illegal": "Return one of turn.actions, or a Decision that holds one.",
    "timeout": "Bound the search by its work, such as a depth or a number of simulations.",
    "exit": "Keep calls to exit, and any script, under `if __name__ == '__main__':`.",
    "memory": "Bound whatever the agent caches.",
    "position": "Offered a single legal move, a bot should play it. It can still play whole games.",
    "flood": "Print less, and show the agent's thinking with an Insight instead.",
}


class Finding(NamedTuple):
    """A check passed if there is no `problem`."""

    claim: str
    problem: str = ""
    advice: str = ""
    traceback: str = ""
    position: str = ""


class _Broken(Exception):
    """Holds the problem and the advice."""


def finding_of(claim: str, fault: Fault, position: str = "") -> Finding:
    return Finding(claim, fault.message, _ADVICE.get(fault.kind, ""), fault.traceback, position)


def run_checks(
    rules: AnyRules, seat: Seat, settings: Sequence[Settings] = ({},), moves: int = 30
) -> Iterator[Finding]:
    """Yields one finding for each check, over games of `moves` moves under each of `settings`.

    A check that builds on a failed one is left out.
    """
    trial = _Trial(rules, seat, [opening(rules, SEED, **each) for each in settings], moves)
    first = trial.check("plays legal moves from the start", trial.plays)
    yield first
    if first.problem:
        return
    yield trial.check("takes over a game at any point", trial.takes_over)
    repeatable = trial.check("plays the same game from the same seed", trial.repeats)
    yield repeatable
    explained = trial.check("gives well-formed insight", trial.explains)
    yield explained
    if not repeatable.problem and not explained.problem:
        yield trial.check("plays the same when watched", trial.ignores_watchers)
    yield trial.check("prints in moderation", trial.is_quiet)


class _Trial:
    def __init__(self, rules: AnyRules, seat: Seat, starts: list[State], moves: int) -> None:
        self._rules, self._seat, self._starts, self._moves = rules, seat, starts, moves
        self._state: State | None = None
        self._games: list[list[tuple[AnyMatch, object]]] = []
        self._watched: list[tuple[State, object, Move]] = []
        self._flood: Fault | None = None

    def check(self, claim: str, test: Callable[[], None]) -> Finding:
        self._state = None
        try:
            test()
        except AgentFault as failed:
            return finding_of(claim, failed.fault, self._position())
        except _Broken as broken:
            problem, advice = broken.args
            return Finding(claim, problem, advice, position=self._position())
        finally:
            self._note_flood()
        return Finding(claim)

    def plays(self) -> None:
        for start in self._starts:
            self._begin()
            game: list[tuple[AnyMatch, object]] = []
            match, rng = Match.begin(self._rules, start, SEED), Random(SEED)
            while len(game) < self._moves and (actions := self._rules.actions(match.state)):
                if self._rules.mover(match.state) == self._rules.mover(start):
                    game.append((match, action := self._move(match).action))
                else:
                    action = rng.choice(actions)
                match = match.play(action, _MOVER)
            self._games.append(game)

    def takes_over(self) -> None:
        for start in self._starts:
            match = self._random_game(start)
            indexes, middle = range(match.index), match.index // 2
            # Neighbouring positions cover both seats, and the last ones are the most cramped.
            for index in sorted({*indexes[1:2], *indexes[middle : middle + 2], *indexes[-2:]}):
                self._begin()
                self._move(match.seek(index))

    def repeats(self) -> None:
        for state, first, again in self._replay(explain=False):
            self._expect_same(state, first, again, "Draw all chance from turn.rng, and count work, not time.")

    def explains(self) -> None:
        for state, first, move in self._replay(explain=True):
            self._watched.append((state, first, move))
            for candidate in (move.insight or {}).get("candidates", ()):
                try:
                    self._rules.legal_action(state, candidate.get("action"))
                except IllegalAction as error:
                    raise _Broken(f"in a candidate, {error}", "List only moves from turn.actions.") from None

    def ignores_watchers(self) -> None:
        for state, first, move in self._watched:
            self._expect_same(state, first, move, "Let turn.explain change neither the choice nor the draws.")

    def is_quiet(self) -> None:
        if self._flood:
            raise AgentFault(**self._flood.model_dump())

    def _replay(self, explain: bool) -> Iterator[tuple[State, object, Move]]:
        for game in self._games:
            self._begin()
            for match, first in game:
                yield match.state, first, (move := self._move(match, explain))
                if move.action != first:
                    break  # The rest of this game is not one that the agent would meet.

    def _expect_same(self, state: State, first: object, again: Move, advice: str) -> None:
        if again.action != first:
            self._state = state
            before, after = (quoted(self._rules.action_to_json(action)) for action in (first, again.action))
            raise _Broken(f"it played {before} the first time, and then {after}", advice)

    def _random_game(self, start: State) -> AnyMatch:
        match, rng = Match.begin(self._rules, start, SEED), Random(SEED)
        while match.index < _MAX_RANDOM_MOVES and (actions := self._rules.actions(match.state)):
            match = match.play(rng.choice(actions), _MOVER)
        return match

    def _begin(self) -> None:
        self._note_flood()
        self._state = None
        self._seat.begin(SEED)

    def _move(self, match: AnyMatch, explain: bool = False) -> Move:
        self._state = match.state
        return self._seat.move(match.state, explain, lambda: (match.start, match.actions))

    def _note_flood(self) -> None:
        self._flood = self._seat.take_printed().flood or self._flood

    def _position(self) -> str:
        if self._state is None:
            return ""
        return shortened(json.dumps(self._rules.position(self._state)), _MAX_POSITION_CHARACTERS)
