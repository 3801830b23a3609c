"""Reviews finished games in the background, and stores each review and the puzzles that come of it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import json
from sqlalchemy import Connection

from ai.player import agent_seed
from ai.review.puzzle import Puzzle
from ai.review.report import VERSION, Report, ReportBuilder
from games.engine.live_game import CHAMPION
from games.errors import InputError
from games.match import AnyMatch
from server import runtime
from server.agents.remote import AgentFailed, RemoteAgent
from server.errors import Unprocessable
from server.rates import Quota
from server.services import Services
from server.storage import puzzles, reviews
from server.storage.record import SavedGame

REVIEWS_AT_ONCE = 2
REVIEWS_WAITING = 60
REVIEWS_PER_VISITOR = 4
PUZZLES_PER_GAME = 5
_FAILURE_KEPT_SECONDS = 5


@dataclass
class _Job:
    progress: float = 0
    error: str | None = None


class Reviewer:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._jobs: dict[tuple[str, int], _Job] = {}
        self._quota = Quota("reviews under way", REVIEWS_PER_VISITOR, REVIEWS_WAITING)
        self._turns = runtime.new_lock(REVIEWS_AT_ONCE)

    def progress(self, game_id: str, line: int) -> float | None:
        """Returns how far a review has come, if it is under way. Raises Unprocessable if it has failed."""
        job = self._jobs.get((game_id, line))
        if job and job.error:
            raise Unprocessable(f"the game could not be reviewed: {job.error}")
        return job.progress if job else None

    def stored(self, game: SavedGame) -> bytes | None:
        """Returns the report on the match's line, as JSON, unless the line has changed since."""
        key = game.record.id, game.match.line_id, _fingerprint(game.match)
        return self._services.database.browse(lambda connection: reviews.load(connection, *key))

    def start(self, visitor: str, game: SavedGame) -> None:
        """Reviews the match's line, unless that is under way. Raises TooMany or Unavailable."""
        key = game.record.id, game.match.line_id
        if key in self._jobs:
            return
        self._quota.take(visitor)
        job = self._jobs[key] = _Job()

        def work() -> None:
            try:
                with self._turns:
                    report = self._review(game.match, job)
                self._store(game, report)
            except (AgentFailed, InputError) as error:
                job.error = str(error)
                runtime.sleep(_FAILURE_KEPT_SECONDS)
            finally:
                del self._jobs[key]
                self._quota.give_back(visitor)

        runtime.spawn(work)

    def _review(self, match: AnyMatch, job: _Job) -> Report:
        catalogue, builder = self._services.catalogue, ReportBuilder(match)
        champion = catalogue.choose(match.rules.name, CHAMPION)
        with RemoteAgent(catalogue, champion, agent_seed(match.seed), low_priority=True) as agent:
            for done, index in enumerate(builder.indexes):
                match = match.seek(index)
                if judgement := agent.judge(match.state, match.line.action_at(index)):
                    builder.add(match, judgement)
                job.progress = round(done / len(builder.indexes), 3)
        return builder.build()

    def _store(self, game: SavedGame, report: Report) -> None:
        record, fingerprint = game.record, _fingerprint(game.match)
        found = {
            person: list(_puzzles_of(person, game.match, report))
            for person in (record.visitor, record.guest)
            if person
        }

        def store(connection: Connection) -> None:
            reviews.save(connection, record.id, fingerprint, report)
            for person, own in found.items():
                puzzles.add(connection, person, record.id, own[:PUZZLES_PER_GAME])

        self._services.database.run(store)


def _puzzles_of(person: str, match: AnyMatch, report: Report) -> Iterator[Puzzle]:
    """Yields the person's own mistakes and blunders, the costliest first."""
    for fault in sorted(report.faults, key=lambda fault: -fault.judgement.loss):
        puzzle = Puzzle(match.rules.name, fault.position, fault.judgement)
        if match.line.run_at(fault.index).mover.person == person and puzzle.is_worthwhile:
            yield puzzle


def _fingerprint(match: AnyMatch) -> str:
    facts = VERSION, match.line.length, match.rules.position(match.line.end)
    return hashlib.sha256(json.encode(facts)).hexdigest()[:16]
