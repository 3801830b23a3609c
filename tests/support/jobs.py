"""A test server's long jobs."""

from contextlib import suppress

import psutil

JOB_NICENESS = 1
PROMPT_JOBS = f"import server.jobs.arena; server.jobs.arena.LOWEST_NICENESS = {JOB_NICENESS}"
"""A `prelude` for a Server. Other tests would starve a job at the lowest priority."""


def workers_running(module, server):
    found = []
    for worker in server.workers():
        with suppress(psutil.Error):
            found += [worker] if module in worker.cmdline() else []
    return found
