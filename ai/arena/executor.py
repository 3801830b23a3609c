"""Where jobs are played. The local executor has a referee process for each job that runs at once."""

import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE
from threading import Lock
from typing import Any, Protocol

from ai.arena.game import lost_game
from ai.arena.limits import MAX_JOBS
from ai.arena.plan import Job
from ai.arena.rows import Played
from ai.runtime.process import Pipes, kill_group, launch, python_command
from games.errors import InputError

_TRIES = 2
"""A referee that dies may have been killed from outside, which is no fault of the agent's."""


class Executor(Protocol):
    @property
    def backlog(self) -> int:
        """How many jobs to have in hand so that nothing stands idle."""

    def submit(self, job: Job) -> Future[Played]: ...

    def close(self) -> None:
        """Abandons whatever is still being played."""


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_JOBS)


class _Referee:
    def __init__(self) -> None:
        self._process = launch(python_command("ai.arena.referee"), stdin=PIPE, stdout=PIPE)
        assert self._process.stdin and self._process.stdout
        self._pipes = Pipes(self._process.stdin, self._process.stdout)

    def ask(self, job: Job) -> Any:
        """Raises EOFError if the process has gone."""
        try:
            return json.loads(self._pipes.ask(json.dumps(job.model_dump())))
        except ValueError:  # It died in the middle of its answer.
            raise EOFError from None

    def stop(self) -> None:
        if self._process.returncode is None:
            kill_group(self._process.pid)
            self._process.wait()
            self._pipes.close()


class Referees:
    """Referee processes, of which any thread can borrow one."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._all: set[_Referee] = set()
        self._idle: list[_Referee] = []
        self._closed = False

    def play(self, job: Job) -> Played:
        """Raises InputError if a built-in agent refuses what it was given, such as a weights file."""
        for _ in range(_TRIES):
            with suppress(EOFError):
                answer = self._ask(job)
                if "error" in answer:
                    raise InputError(answer["error"])
                return Played(**answer)
        return lost_game(job)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for referee in self._all:
                referee.stop()

    def _ask(self, job: Job) -> Any:
        referee = self._borrow()
        try:
            answer = referee.ask(job)
        except EOFError:
            with self._lock:
                self._all.discard(referee)
                referee.stop()
            raise
        self._idle.append(referee)
        return answer

    def _borrow(self) -> _Referee:
        with self._lock:
            if self._closed:
                raise EOFError
            referee = self._idle.pop() if self._idle else _Referee()
            self._all.add(referee)
            return referee


class LocalExecutor:
    def __init__(self, jobs: int) -> None:
        self.backlog = 2 * jobs
        self._referees = Referees()
        self._threads = ThreadPoolExecutor(jobs)

    def submit(self, job: Job) -> Future[Played]:
        return self._threads.submit(self._referees.play, job)

    def close(self) -> None:
        self._referees.close()
        self._threads.shutdown(cancel_futures=True)
