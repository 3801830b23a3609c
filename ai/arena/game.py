"""One game of a bench: its opening, its moves, and the row that tells how it ended."""

from random import Random
from typing import Any

from ai.arena.plan import Job, pairing_number
from ai.arena.rows import Ending, Played, Row
from ai.player import agent_seed
from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault, CannotFollow, Fault, timeout_fault
from ai.runtime.seat import Seat
from ai.spec import MAX_SPEC_LENGTH
from games.chance import pick_index, wrapped_seed
from games.errors import InputError
from games.match import OPENING, AnyMatch, Match, Mover, opening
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
        self._seconds: list[list[float]] = [[] for _ in seats]
        self._turn = job.slot.seat
        self._faults: dict[int, Fault] = {}
        self._began = False

    def play(self) -> Played:
        has_opening = self._job.opponent and self._conditions.start is None
        try:
            self._play_from_opening(find_game(self._conditions.game).opening_moves if has_opening else 0)
        except AgentFault as failed:
            self._faults[self._turn] = failed.fault
        replay = write_replay(self._match).decode() if self._job.wants_replay else None
        return _played([self._row(seat) for seat in _judged_seats(self._job)], replay)

    def _play_from_opening(self, opening_moves: int) -> None:
        """Starts again from a shorter opening if a bot that keeps its own board will not follow it."""
        self._begin()
        if self._faults:
            return
        self._play_opening(opening_moves)
        try:
            while self._rules.outcome(self._match.state) is None and not self._cutoff():
                self._play_move()
        except CannotFollow as refusal:
            if refusal.followed >= opening_moves:
                raise
            self._match = Match.begin(self._rules, self._match.start, self._match.seed)
            self._seconds = [[] for _ in self._seats]
            self._play_from_opening(refusal.followed)

    def _begin(self) -> None:
        # Every agent that is judged must load: one that cannot does not win by its opponent's failing too.
        judged = _judged_seats(self._job)
        for seat in judged:
            self._load(seat)
        for seat in range(len(self._seats)):
            if seat not in judged and not self._faults:
                self._load(seat)
        self._began = not self._faults

    def _load(self, seat: int) -> None:
        entrant = self._entrants[seat]
        path = entrant.snapshot and entrant.snapshot.path
        if path and path in _too_slow_to_load:
            self._faults[seat] = _too_slow_to_load[path]
            return
        try:
            self._seats[seat].begin(_agent_seed(self._job, seat))
        except AgentFault as failed:
            if failed.fault.kind == "load" and entrant.kind == "built-in":
                raise InputError(f"{entrant.label}: {failed}") from None
            if path and failed.fault.kind == "timeout":
                _too_slow_to_load[path] = failed.fault
            self._faults[seat] = failed.fault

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
        if self._turn in _judged_seats(self._job):
            # A built-in agent is judged once it has moved, and not at all as the fixed opponent.
            limit = self._conditions.move_timeout
            if limit is not None and move.seconds > limit:
                raise timeout_fault("a move", limit)
            self._seconds[self._turn].append(move.seconds)
        self._match = self._match.play(move.action, Mover(self._entrants[self._turn].label[:MAX_SPEC_LENGTH]))

    def _cutoff(self) -> str | None:
        if self._match.index == self._conditions.max_moves:
            return "max-moves"
        return "no-progress" if is_stalled(self._rules, self._match.state) else None

    def _ending(self, seat: int) -> Ending:
        if fault := self._faults.get(seat):
            return fault.kind if self._began and fault.kind in ("timeout", "illegal") else "crash"
        if self._faults:
            return "win"
        outcome = self._rules.outcome(self._match.state)
        if seat == 0 or outcome in (None, "draw"):
            return outcome or "cutoff"
        return "win" if outcome == "loss" else "loss"

    def _row(self, seat: int) -> Row:
        ending, printed = self._ending(seat), self._seats[seat].take_printed()
        notes = {
            "cutoff": self._cutoff() if ending == "cutoff" else None,
            "fault": self._faults.get(seat) or printed.flood,
            "opponent_fault": self._faults.get(1 - seat),
            "output": printed.tail,
        }
        return _make_row(self._job, seat, self._match, ending, self._seconds[seat], notes)


def lost_game(job: Job) -> Played:
    """Returns what stands for a game whose referee died."""
    fault = Fault(
        kind="crash", message="the process that played this game died; it may have run out of memory"
    )
    match = Match.begin(job.conditions.rules, _start_of(job), job.slot.seed)
    notes = {"fault": fault, "opponent_fault": job.slot.rival and fault}
    return _played([_make_row(job, seat, match, "crash", [], notes) for seat in _judged_seats(job)], None)


def seated(job: Job) -> list[Entrant]:
    entrants = [job.opponent] if job.opponent else []
    entrants.insert(job.slot.seat, job.agent)
    return entrants


def _judged_seats(job: Job) -> list[int]:
    """Returns the seats that get a row: the agent's, and then in a round robin its rival's."""
    return [job.slot.seat, 1 - job.slot.seat] if job.slot.rival else [job.slot.seat]


def _agent_seed(job: Job, seat: int) -> int:
    """Returns the seed of an agent's own luck, which would count many times if every rival met the same."""
    shift = pairing_number(job.agent.label, job.slot.rival) if job.slot.rival else 0
    return agent_seed(wrapped_seed(job.slot.seed + shift), seat)


def _played(rows: list[Row], replay: str | None) -> Played:
    return Played(row=rows[0], replay=replay, opponent_row=rows[1] if len(rows) > 1 else None)


def _start_of(job: Job) -> Any:
    conditions = job.conditions
    if conditions.start is not None:
        return conditions.rules.parse(conditions.start)
    return opening(conditions.rules, job.slot.seed, **conditions.settings)


def _make_row(
    job: Job,
    seat: int,
    match: AnyMatch,
    ending: Ending,
    seconds: list[float],
    notes: dict[str, Any],
) -> Row:
    rules = match.rules
    fields: dict[str, Any] = {"score": rules.score(match.state)}
    if job.opponent:
        fields = {
            "score": POINTS.get(ending, 0),
            "seat": rules.seats[seat],
            "opponent": seated(job)[1 - seat].label,
            "forfeit": ending == "win" and notes["opponent_fault"] is not None,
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
