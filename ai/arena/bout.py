"""One game of a bench: its opening, its moves, and the row that tells how it ended."""

from random import Random
from typing import Any

from ai.arena.plan import Job
from ai.arena.rows import Ending, Played, Row
from ai.outside.entrant import Entrant
from ai.outside.faults import AgentFailed, Fault
from ai.outside.hosted import overtime
from ai.outside.seat import Seat
from ai.player import agent_seed, is_stalled
from ai.spec import MAX_SPEC_LENGTH
from games.chance import pick_index
from games.errors import InputError
from games.match import Match, Mover, opening
from games.registry import find_game
from games.replay import write_replay

OPENING_MOVER = "opening"
POINTS = {"win": 1, "draw": 0.5, "cutoff": 0.5}
"""A two-player game's score. Any other ending scores nothing."""


class Bout:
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
        try:
            self._begin()
            self._play_opening()
            while self._rules.outcome(self._match.state) is None and not self._cutoff():
                self._play_move()
        except AgentFailed as failed:
            self._fault = failed.fault
            if failed.fault.kind == "load" and self._entrants[self._turn].kind == "built-in":
                raise InputError(f"{self._entrants[self._turn].label}: {failed}") from None
        replay = write_replay(self._match).decode() if self._job.wants_replay else None
        return Played(row=self._row(), replay=replay)

    def _begin(self) -> None:
        # The agent goes first: one that cannot load does not win by its opponent's failing too.
        for seat in sorted(range(len(self._seats)), key=lambda seat: seat != self._job.slot.seat):
            self._turn = seat
            self._seats[seat].begin(agent_seed(self._match.seed, seat))
        self._began = True

    def _play_opening(self) -> None:
        """Two agents that draw no lots would otherwise play one game over and over."""
        if self._job.opponent is None or self._conditions.start is not None:
            return
        rng = Random(f"opening {self._match.seed}")
        for _ in range(find_game(self._conditions.game).opening_moves):
            if not self._cutoff():
                actions = self._rules.actions(self._match.state)
                self._match = self._match.play(actions[pick_index(rng, len(actions))], Mover(OPENING_MOVER))

    def _play_move(self) -> None:
        self._turn = self._rules.mover(self._match.state)
        move = self._seats[self._turn].move(self._match.state)
        if self._turn == self._job.slot.seat:
            # A built-in agent is judged once it has moved, and not at all as the opponent.
            limit = self._conditions.move_timeout
            if limit is not None and move.seconds > limit:
                raise AgentFailed("timeout", overtime("a move", limit))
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
        printed = [each.end() for each in self._seats][seat]
        forfeit = self._fault is not None and self._turn != seat
        notes = {
            "cutoff": self._cutoff() if ending == "cutoff" else None,
            "fault": printed.flood if forfeit else self._fault or printed.flood,
            "opponent_fault": self._fault if forfeit else None,
            "output": printed.tail,
        }
        return _make_row(self._job, self._match, ending, self._seconds, forfeit, notes)


def lost_game(job: Job) -> Played:
    """What stands for a game whose referee died."""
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
