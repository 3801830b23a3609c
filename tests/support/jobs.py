"""A test server's long jobs."""

from contextlib import suppress

import psutil

NO_LADDER = "import server.jobs.ladder; server.jobs.ladder.Ladders._run = lambda self: None\n"
"""A `prelude` for a Server whose folder's agents would otherwise play each other throughout a test."""
PROMPT_WORKERS = """
from server.agents import pool
pool.Worker = lambda module, _, start=pool.Worker: start(module, 1)
"""
"""A `prelude` for a Server, without which other tests would starve its workers of low priority."""


def workers_running(module, server):
    found = []
    for worker in server.workers():
        with suppress(psutil.Error):
            found += [worker] if module in worker.cmdline() else []
    return found
