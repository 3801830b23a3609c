"""Plays several games for one pairing, since starting an outside agent costs more than a quick game."""

import zlib
from time import monotonic
from typing import Protocol

from ai.arena.plan import Conditions, Job, Slot
from ai.arena.rows import Played
from ai.ladder.schedule import Pairing
from ai.ladder.terms import Finished, Result
from ai.runtime.entrant import Entrant
from games.chance import new_seed
from games.match import Match, opening
from games.replay import write_replay

BATCH_SEEDS = 10
BATCH_SECONDS = 5


class Referee(Protocol):
    """Processes of this machine, or a cluster."""

    def play(self, job: Job) -> Played: ...

    def close(self) -> None: ...


def play_batch(
    referees: Referee, conditions: Conditions, pairing: Pairing, entrants: dict[str, Entrant]
) -> list[Finished]:
    """Plays each seed from every seat. A seed is never used again, since its replay gives it away."""
    finished, deadline = [], monotonic() + BATCH_SECONDS
    agent, opponent = entrants[pairing.version], entrants[pairing.opponent] if pairing.opponent else None
    for _ in range(BATCH_SEEDS):
        seed = new_seed()
        for seat in range(len(conditions.rules.seats)):
            job = Job(
                conditions=conditions,
                slot=Slot(seed, seat),
                agent=agent,
                opponent=opponent,
                wants_replay=True,
            )
            finished.append(_play(referees, job, pairing))
        if monotonic() > deadline:
            break
    return finished


def _play(referees: Referee, job: Job, pairing: Pairing) -> Finished:
    began = monotonic()
    played = referees.play(job)
    row = played.row
    result = Result(*pairing, row.outcome, row.forfeit, row.score, row.moves, monotonic() - began)
    replay = played.replay.encode() if played.replay else _unplayed(job)
    return Finished(job.conditions.game, result, zlib.compress(replay))


def _unplayed(job: Job) -> bytes:
    """Returns the replay of a game whose moves died with its referee."""
    rules, seed = job.conditions.rules, job.slot.seed
    return write_replay(Match.begin(rules, opening(rules, seed, **job.conditions.settings), seed))
