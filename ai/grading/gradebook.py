"""The gradebook: the secret seed and every game played so far, from which a run resumes."""

import hashlib
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from ai.arena.executor import Executor
from ai.arena.plan import Plan, Slot
from ai.arena.results import MAX_RESULTS_BYTES, Results, fingerprint
from ai.arena.rows import Row
from ai.arena.run import Throttle, play_remaining
from ai.grading.rubric import Task
from ai.runtime.entrant import Entrant
from ai.saving import HeldError, save, save_result, writing
from games.chance import Seed, new_seed
from games.errors import InputError, Model, quoted, validated
from games.text import decode_json, read_file

FILE_NAME = "gradebook.json"
REPLAYS = "replays"
VERSION = 1
_SAVE_SECONDS = 0.5


class _Attempt(Model):
    """The games of one version of a student's agent, in one task."""

    fingerprint: str | None
    games: list[tuple[Slot, Row]]


class _Stored(Model):
    format: Literal["pentacade-gradebook"]
    version: int
    seed: Seed
    tasks: dict[str, dict[str, _Attempt]]
    """By `_task_key`, and then by student."""


class Gradebook:
    def __init__(self, folder: Path, seed: int | None = None) -> None:
        """Opens the one in `folder`, or begins one. Raises InputError."""
        self._folder, self._path = folder, folder / FILE_NAME
        self.seed = new_seed() if seed is None else seed
        self._tasks: dict[str, dict[str, _Attempt]] = {}
        if self._path.exists():
            stored = self._read()
            if seed not in (None, stored.seed):
                raise InputError(f"{folder} was graded with another seed: leave out --seed, or change --out")
            self.seed, self._tasks = stored.seed, stored.tasks

    def results_of(self, task: Task, agents: list[Entrant]) -> Results:
        """Returns the task as a bench, with the games that these versions of the agents have played."""
        plan = Plan(
            conditions=task.conditions.model_copy(update={"seed": self.seed}),
            agents=[agent.model_copy(update={"values": task.parameters}) for agent in agents],
            opponent=task.opponent,
            games=task.games,
        )
        results, slots = Results(plan), set(plan.slots())
        attempts = self._tasks.setdefault(_task_key(plan), {})
        for agent, played in zip(agents, results.played, strict=True):
            if agent.label in attempts and attempts[agent.label].fingerprint != fingerprint(agent):
                for _, row in attempts.pop(agent.label).games:
                    if replay := self.replay_file(plan, row):
                        with writing(replay):
                            replay.unlink()
            if agent.label in attempts:
                played.update((slot, row) for slot, row in attempts[agent.label].games if slot in slots)
        return results

    def play(self, results: Results, executor: Executor) -> Generator[None, None, None]:
        """Does as `play_remaining`, and saves as it goes."""
        saving = Throttle(results, _SAVE_SECONDS)
        try:
            with closing(executor):
                for _ in play_remaining(results, executor, self._replays(results.plan)):
                    if saving.is_due():
                        with suppress(HeldError):  # The next save makes up for it.
                            self._save(results)
                        saving.done()
                    yield
        finally:
            self._save(results, save_result)

    def replay_file(self, plan: Plan, row: Row) -> Path | None:
        """Returns where a game's replay is, even if the folder has been moved since."""
        path = self._replays(plan) / Path(row.replay or "").name
        return path if path.is_file() else None

    def _replays(self, plan: Plan) -> Path:
        return self._folder / REPLAYS / _task_key(plan)

    def _save(self, results: Results, write: Callable[[Path, bytes], object] = save) -> None:
        attempts = self._tasks[_task_key(results.plan)]
        for agent, played in zip(results.plan.agents, results.played, strict=True):
            games = dict(attempts[agent.label].games if agent.label in attempts else ()) | played
            attempts[agent.label] = _Attempt(fingerprint=fingerprint(agent), games=list(games.items()))
        stored = _Stored(format="pentacade-gradebook", version=VERSION, seed=self.seed, tasks=self._tasks)
        write(self._path, stored.model_dump_json(exclude_unset=True).encode())

    def _read(self) -> _Stored:
        document = decode_json(read_file(self._path, MAX_RESULTS_BYTES), str(self._path))
        if isinstance(document, dict) and (version := document.get("version", VERSION)) != VERSION:
            raise InputError(
                f"{self._path} has format version {quoted(version)}; this release reads {VERSION}"
            )
        return validated(_Stored, document, str(self._path))


def _task_key(plan: Plan) -> str:
    """Returns a hash of all that decides a task's games. Its name and its marks can change freely."""
    opponent = plan.opponent and (plan.opponent.label, fingerprint(plan.opponent))
    given = [(sorted(agent.values.items()), agent.trusted) for agent in plan.agents[:1]]
    terms = (
        plan.conditions.model_dump_json(exclude_defaults=True),
        plan.conditions.rules.version,
        opponent,
        given,
    )
    return hashlib.sha256(ascii(terms).encode()).hexdigest()[:12]
