"""Plays the games that a bench still lacks, and saves as it goes."""

import hashlib
import re
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from time import monotonic

from ai.arena.executor import Executor
from ai.arena.plan import Job
from ai.arena.results import Results, to_json
from ai.arena.rows import Played
from ai.saving import HeldError, keep_earlier, save, writing

TICK_SECONDS = 0.1
_PLAY_PER_PAUSE = 10


def play_remaining(results: Results, executor: Executor, replays: Path | None = None) -> Iterator[None]:
    """Adds games to `results` as they finish. Yields at least once a tick, for the caller to look or stop."""
    plan = results.plan
    waiting = ((index, slot) for index, slot in plan.order() if slot not in results.played[index])
    rivals = {agent.label: agent for agent in plan.agents}
    running: dict[Future[Played], tuple[int, Job]] = {}
    while True:
        for index, slot in islice(waiting, max(0, executor.backlog - len(running))):
            job = Job(
                conditions=plan.conditions,
                slot=slot,
                agent=plan.agents[index],
                opponent=rivals[slot.rival] if slot.rival else plan.opponent,
                wants_replay=replays is not None,
            )
            running[executor.submit(job)] = index, job
        if not running:
            return
        for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
            index, job = running.pop(future)
            played = future.result()
            results.add(index, job.slot, played, _keep_replay(job, played, replays))
        yield


class Throttle:
    """Says when to repeat work whose cost grows with the results, so that it never takes over the run."""

    def __init__(self, results: Results, rest_seconds: float) -> None:
        self._results, self._rest_seconds = results, rest_seconds
        self._covered = results.finished
        self._next_time = self._began = 0.0

    def is_due(self) -> bool:
        self._began = monotonic()
        return self._results.finished > self._covered and self._began >= self._next_time

    def done(self) -> None:
        now = monotonic()
        self._covered = self._results.finished
        self._next_time = now + max(self._rest_seconds, _PLAY_PER_PAUSE * (now - self._began))


def play_and_save(
    results: Results, executor: Executor, path: Path | None, replays: Path | None = None
) -> Generator[None, None, None]:
    """Does as `play_remaining`, and keeps `path` close enough behind that a killed run can be continued.

    Unless the run has resumed it, a file that is there already is kept under another name.
    """
    saving, before = Throttle(results, TICK_SECONDS), results.finished
    is_ours = before > 0

    def save_to(path: Path) -> None:
        nonlocal is_ours
        with suppress(HeldError):  # The next checkpoint, or the finished file, makes up for it.
            if not is_ours:
                keep_earlier(path)
            is_ours = True
            save(path, to_json(results.checkpoint()))

    try:
        for _ in play_remaining(results, executor, replays):
            if path and saving.is_due():
                save_to(path)
                saving.done()
            yield
    finally:
        executor.close()
        if path and results.finished > before:
            save_to(path)


def _keep_replay(job: Job, played: Played, folder: Path | None) -> str | None:
    """Saves the game's replay, if it has one, and returns its path."""
    if folder is None or played.replay is None:
        return None
    # The hash tells apart agents whose names look alike, and benches that share the folder.
    bench = repr((job.conditions, job.agent.label, played.row.opponent))
    mark = hashlib.sha256(bench.encode()).hexdigest()[:8]
    labels = filter(None, [job.agent.label, job.slot.rival])
    names = [re.sub(r"[^A-Za-z0-9]+", "-", label)[-40:].strip("-") for label in labels]
    parts = [job.conditions.game, *names, mark, f"seed{job.slot.seed}", played.row.seat]
    path = folder / f"{'-'.join(filter(None, parts))}.json"
    replay = played.replay.encode()
    with writing(path):
        if path.is_file() and path.read_bytes() != replay:
            keep_earlier(path)
    save(path, replay)
    return str(path)
