"""Starts a server as a fork of a process that has imported it, since imports are most of a start's cost."""

import multiprocessing
import os
import runpy
import signal
import sys
import tempfile

from server.agents.pool import Pool

CAN_FORK = sys.platform == "linux"


class Fork:
    """Runs `python ARGUMENTS` with its output in a file, and has the methods of a Popen that tests need."""

    def __init__(self, arguments, folder, log):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__, "server.command", "server.launch", "alembic.command"])
        self._process = context.Process(target=_run, args=[arguments, folder, log, dict(os.environ)])
        self._process.daemon = True
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, seconds):
        self._process.join(seconds)
        assert self.poll() is not None, "timed out waiting for the server to stop"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, folder, log, environment):
    with log.open("wb") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    Pool.start_plain_workers = lambda _: None  # Most tests need none, and one starts when it is asked for.
    if arguments[0] == "-c":
        sys.argv = ["-c", *arguments[2:]]
        exec(arguments[1], {})
    else:
        sys.argv = arguments
        runpy.run_path(arguments[0], run_name="__main__")
