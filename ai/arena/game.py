"""One game of a bench: its opening, its moves, and the row that tells how it ended."""

from random import Random
from typing import Any

from ai.arena.plan import Job
from ai.arena.rows import Ending, Played, Row
from ai.player import agent_seed
from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault, CannotFollow, Fault, timeout_fault
from ai.runtime.seat import Seat
from ai.spec import MAX_SPEC_LENGTH
from games.chance import pick_index
from games.errors import InputError
from games.match import OPENING, Match, Mover, opening
from games.registry import find_game
from games.replay import write_replay
from games.rules import is_stalled

POINTS = {"win": 1, "draw": 0.5, "cutoff": 0.5}
"""A two-player game's score. Any other ending scores nothing."""

_too_slow_to_load: dict[str, Fault] = {}
"""By snapshot. Waiting for such an agent again in each game would only hold the run up."""


class ArenaGame:
    """One job's game, played to its end or to the first fault."""

    def __init__(self, job: Job, seats: list[Seat]) -> None:
        self._job, self._seats = job, seats
        self._conditions, self._rules = job.conditions, job.conditions.rules
        self._entrants = seated(job)
        self._match = Match.begin(self._rules, _start_of(job), job.slot.seed)
        self._seconds: list[float] = []
        self._turn = job.slot.seat
        self._fault: Fault | None = None
        self._began = False

    def play(self) -> Played:
        has_opening = self._job.opponent and self._conditions.start is None
        try:
            self._play_from_opening(find_game(self._conditions.game).opening_moves if has_opening else 0)
        except AgentFault as failed:
            self._fault = failed.fault
            snapshot = self._entrants[self._turn].snapshot
            if snapshot and failed.fault.kind == "timeout" and not self._began:
                _too_slow_to_load[snapshot.path] = failed.fault
            if failed.fault.kind == "load" and self._entrants[self._turn].kind == "built-in":
                raise InputError(f"{self._entrants[self._turn].label}: {failed}") from None
        replay = write_replay(self._match).decode() if self._job.wants_replay else None
        return Played(row=self._row(), replay=replay)

    def _play_from_opening(self, opening_moves: int) -> None:
        """Starts again from a shorter opening if a bot that keeps its own board will not follow it."""
        self._begin()
        self._play_opening(opening_moves)
        try:
            while self._rules.outcome(self._match.state) is None and not self._cutoff():
                self._play_move()
        except CannotFollow as refusal:
            if refusal.followed >= opening_moves:
                raise
            self._match, self._seconds = Match.begin(self._rules, self._match.start, self._match.seed), []
            self._play_from_opening(refusal.followed)

    def _begin(self) -> None:
        # The agent goes first: one that cannot load does not win by its opponent's failing too.
        for seat in sorted(range(len(self._seats)), key=lambda seat: seat != self._job.slot.seat):
            self._turn = seat
            if (snapshot := self._entrants[seat].snapshot) and snapshot.path in _too_slow_to_load:
                raise AgentFault(**_too_slow_to_load[snapshot.path].model_dump())
            self._seats[seat].begin(agent_seed(self._match.seed, seat))
        self._began = True

    def _play_opening(self, moves: int) -> None:
        """Plays random moves, without which agents that draw no lots would play one game over and over."""
        rng = Random(f"opening {self._match.seed}")
        for _ in range(moves):
            if not self._cutoff():
                actions = self._rules.actions(self._match.state)
                self._match = self._match.play(actions[pick_index(rng, len(actions))], Mover(OPENING))

    def _play_move(self) -> None:
        self._turn = self._rules.mover(self._match.state)
        match = self._match
        move = self._seats[self._turn].move(match.state, past=lambda: (match.start, match.actions))
        if self._turn == self._job.slot.seat:
            # A built-in agent is judged once it has moved, and not at all as the opponent.
            limit = self._conditions.move_timeout
            if limit is not None and move.seconds > limit:
                raise timeout_fault("a move", limit)
            self._seconds.append(move.seconds)
        self._match = self._match.play(move.action, Mover(self._entrants[self._turn].label[:MAX_SPEC_LENGTH]))

    def _cutoff(self) -> str | None:
        if self._match.index == self._conditions.max_moves:
            return "max-moves"
        return "no-progress" if is_stalled(self._rules, self._match.state) else None

    def _ending(self) -> Ending:
        seat = self._job.slot.seat
        if self._fault and self._turn != seat:
            return "win"
        if self._fault:
            kind = self._fault.kind
            return kind if self._began and kind in ("timeout", "illegal") else "crash"
        outcome = self._rules.outcome(self._match.state)
        if seat == 0 or outcome in (None, "draw"):
            return outcome or "cutoff"
        return "win" if outcome == "loss" else "loss"

    def _row(self) -> Row:
        seat, ending = self._job.slot.seat, self._ending()
        printed = self._seats[seat].take_printed()
        forfeit = self._fault is not None and self._turn != seat
        notes = {
            "cutoff": self._cutoff() if ending == "cutoff" else None,
            "fault": printed.flood if forfeit else self._fault or printed.flood,
            "opponent_fault": self._fault if forfeit else None,
            "output": printed.tail,
        }
        return _make_row(self._job, self._match, ending, self._seconds, forfeit, notes)


def lost_game(job: Job) -> Played:
    """Returns what stands for a game whose referee died."""
    fault = Fault(
        kind="crash", message="the process that played this game died; it may have run out of memory"
    )
    match = Match.begin(job.conditions.rules, _start_of(job), job.slot.seed)
    return Played(row=_make_row(job, match, "crash", [], False, {"fault": fault}), replay=None)


def seated(job: Job) -> list[Entrant]:
    entrants = [job.opponent] if job.opponent else []
    entrants.insert(job.slot.seat, job.agent)
    return entrants


def _start_of(job: Job) -> Any:
    conditions = job.conditions
    if conditions.start is not None:
        return conditions.rules.parse(conditions.start)
    return opening(conditions.rules, job.slot.seed, **conditions.settings)


def _make_row(
    job: Job,
    match: Match[Any, Any],
    ending: Ending,
    seconds: list[float],
    forfeit: bool,
    notes: dict[str, Any],
) -> Row:
    rules = match.rules
    fields: dict[str, Any] = {"score": rules.score(match.state)}
    if job.opponent:
        seat = rules.seats[job.slot.seat]
        fields = {
            "score": POINTS.get(ending, 0),
            "seat": seat,
            "opponent": job.opponent.label,
            "forfeit": forfeit,
        }
    return Row(
        seed=match.seed,
        outcome=ending,
        moves=match.index,
        ms_per_move=round(1000 * sum(seconds) / max(len(seconds), 1), 5),
        stats={**rules.stats(match.state)},
        replay=None,
        **fields,
        **{name: note for name, note in notes.items() if note},
    )
