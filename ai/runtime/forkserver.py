"""Forks a clean, confined process for each game of one outside agent, and holds it to its limits. Linux only.

It imports the installed packages that the agent uses, once, but runs none of the agent's own code.
Its standard input is a socket, on which each order to start a game gets one `Ending` in reply.
"""

import ctypes
import gc
import json
import multiprocessing
import os
import resource
import select
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import NoReturn

import psutil
from seccompy.notify import Listener

from ai.folders import IMPORT_FOLDER
from ai.runtime import confinement
from ai.runtime.faults import Kind
from ai.runtime.launcher import IDLE_SECONDS, Ending, Setup
from ai.runtime.limits import DISK_BYTES, MAX_THREADS, MEMORY_BYTES, in_mebibytes
from ai.runtime.process import kill_group
from ai.runtime.referred_calls import answer_call
from games.match import opening
from games.registry import rules

_POLL_SECONDS = 0.05
_MEASURE_SECONDS = 0.2
_PR_SET_PDEATHSIG = 1


class ForkServer:
    def __init__(self, setup: Setup, control: socket.socket) -> None:
        self._setup, self._control = setup, control
        self._disk = Path(setup.scratch, "tmp")
        self._home, self._compiled = self._disk / "home", self._disk / "numba"
        self._writable = [self._home, self._compiled]
        self._shared_memory = self._disk / "shm"
        self._has_own_mounts = False
        if setup.readable is not None:
            self._confine(setup.readable)
        for module in setup.imports:
            with suppress(BaseException):  # The agent will meet the error itself, with its own traceback.
                import_module(module)
        with suppress(Exception):
            sys.modules["numba"].njit(lambda: 0)()  # The first compilation sets Numba up, which is slow.

    def serve(self) -> None:
        """Plays games until the socket closes, or has been silent for too long."""
        self._control.send(b"ready")
        while select.select([self._control], [], [], 2 * IDLE_SECONDS)[0]:
            order, pipes, _, _ = socket.recv_fds(self._control, 256, 3)
            if not order:
                return
            if pipes:  # Any other order is for a game that has ended meanwhile.
                self._control.send(json.dumps(self._run(order.decode().partition(" ")[2], pipes)).encode())
                self._clean()

    def _confine(self, readable: list[str]) -> None:
        # The checkout may not be listed, since other agents may lie in it. Links lead to its packages.
        links = Path(self._setup.scratch, "lib")
        links.mkdir()
        for path in confinement.ARCADE_CODE:
            (links / path.name).symlink_to(path)
        if str(IMPORT_FOLDER) not in readable:
            sys.path[sys.path.index(str(IMPORT_FOLDER))] = str(links)
            os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].replace(str(IMPORT_FOLDER), str(links), 1)
        readable = [*readable, str(links), self._setup.folder]
        # Each game adds a layer of rules, which need only leave out others' processes and shared memory.
        self._readable = {
            path if path.startswith(("/proc/", "/dev/")) else f"/{Path(path).parts[1]}" for path in readable
        }

        self._disk.mkdir()
        self._has_own_mounts = confinement.mount_private_folders(self._disk, confinement.SHARED_MEMORY)
        if self._has_own_mounts:
            self._shared_memory = confinement.SHARED_MEMORY
            self._writable.append(self._shared_memory)
        for folder in (self._home, self._compiled, self._shared_memory):
            folder.mkdir(exist_ok=True)
        self._filter = confinement.game_filter(self._has_own_mounts)
        assert self._filter.program  # Compiled here once, rather than in each game.
        os.environ.update(HOME=str(self._home), TMPDIR=str(self._home), NUMBA_CACHE_DIR=str(self._compiled))
        tempfile.tempdir = None
        if (
            not confinement.allows_unix_sockets()
            and multiprocessing.get_all_start_methods()[0] == "forkserver"
        ):
            multiprocessing.set_start_method("spawn")
        # Some packages make a semaphore as they are imported, which is before any game.
        confinement.restrict_files([*readable, "/proc"], [self._disk, confinement.SHARED_MEMORY])
        confinement.forbid_system_calls()

    def _run(self, game: str, pipes: list[int]) -> Ending:
        if game and not self._setup.command:
            _warm_up(game)
        gc.freeze()  # A collection in the child would copy every page that it looked at.
        ours, theirs = socket.socketpair()
        if (pid := os.fork()) == 0:
            self._become_agent(pipes, theirs)
        theirs.close()
        for pipe in pipes:
            os.close(pipe)
        with ours:  # By its answer, the child leads a group and is confined.
            listeners = [Listener(descriptor) for descriptor in socket.recv_fds(ours, 1, 1)[1]]
        try:
            excess = self._supervise(pid, listeners)
        finally:
            kill_group(pid)
        return Ending(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), *(excess or (None, "")))

    def _become_agent(self, pipes: list[int], parent: socket.socket) -> NoReturn:
        try:
            self._control.close()
            for number, pipe in enumerate(pipes):
                os.dup2(pipe, number)
                os.close(pipe)
            os.setpgid(0, 0)
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            os.chdir(self._setup.folder)
            if self._setup.is_limited:
                self._set_limits()
            if self._setup.readable is not None:
                confinement.restrict_files([*self._readable, "/proc/self"], self._writable)
                confinement.drop_capabilities()
                if listener := self._filter.load():
                    socket.send_fds(parent, [b"."], [listener.fileno()])
                    listener.close()
            parent.shutdown(socket.SHUT_WR)
            parent.close()
            if command := self._setup.command:
                for number in (signal.SIGPIPE, signal.SIGXFSZ):
                    signal.signal(number, signal.SIG_DFL)
                os.execvp(command[0], command)
            import_module("ai.runtime.host").main()
        except BaseException as error:
            os.write(2, f"It could not be started: {error}".encode(errors="replace"))
        finally:
            os._exit(127)

    def _set_limits(self) -> None:
        # Data rather than address space, of which numerical libraries reserve far more than they use.
        limits = {
            resource.RLIMIT_DATA: MEMORY_BYTES,
            resource.RLIMIT_FSIZE: DISK_BYTES,
            resource.RLIMIT_CORE: 0,
        }
        if self._has_own_mounts:  # Outside a user namespace, this would count all of the user's processes.
            limits[resource.RLIMIT_NPROC] = 2 * MAX_THREADS
        for kind, limit in limits.items():
            with suppress(ValueError):  # The system has set a lower one.
                resource.setrlimit(kind, (limit, limit))

    def _supervise(self, pid: int, listeners: list[Listener]) -> tuple[Kind, str] | None:
        """Waits until the game's process ends, or is to be ended. Returns the limit that it broke, if any."""
        due = monotonic() + _MEASURE_SECONDS
        while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            sources: list[socket.socket | Listener] = [self._control, *listeners]
            for ready in select.select(sources, [], [], _POLL_SECONDS)[0]:
                if isinstance(ready, Listener):
                    answer_call(ready, pid, self._shared_memory)
                elif self._control.recv(256) == b"interrupt":
                    os.kill(pid, signal.SIGUSR2)
                else:
                    return None
            if monotonic() >= due:
                if self._setup.is_limited and (excess := self._excess(pid)):
                    return excess
                due = monotonic() + _MEASURE_SECONDS
        return None

    def _excess(self, group: int) -> tuple[Kind, str] | None:
        """Returns the limit that the processes break together. The kernel limits each one alone."""
        members, threads, resident = [], 0, 0
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == group:
                    members.append(process := psutil.Process(pid))
                    threads += process.num_threads()
                    resident += process.memory_info().rss
            if threads > MAX_THREADS:
                return "limit", f"the agent ran more than {MAX_THREADS} processes and threads"
        if resident > MEMORY_BYTES and sum(map(_own_memory, members)) > MEMORY_BYTES:
            return "memory", f"the agent ran out of memory; its limit is {in_mebibytes(MEMORY_BYTES)}"
        try:
            written = sum(dict(_disk_use(self._disk, members)).values())
        except PermissionError:  # It has made a folder that cannot be measured.
            written = DISK_BYTES + 1
        return (
            ("limit", f"the agent wrote more than {in_mebibytes(DISK_BYTES)}")
            if written > DISK_BYTES
            else None
        )

    def _clean(self) -> None:
        if self._setup.readable is not None:
            shutil.rmtree(self._home)
            self._home.mkdir()
            shutil.rmtree(self._shared_memory, ignore_errors=True)  # A mount point itself stays.
            self._shared_memory.mkdir(exist_ok=True)


@cache
def _warm_up(game: str) -> None:
    """Builds what reads a position, which would otherwise be built again in each game."""
    game_rules = rules(game)
    game_rules.parse(game_rules.position(opening(game_rules, 0)))


def _own_memory(process: psutil.Process) -> int:
    """Returns its memory, with each shared page divided among the processes that share it."""
    with suppress(psutil.Error):
        return int(process.memory_full_info().pss)
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _disk_use(folder: Path, members: list[psutil.Process]) -> Iterator[tuple[int, int]]:
    """Yields the inode and the bytes of each file in the folder, and of each deleted one still open."""
    pending = [(folder, False), *((Path(f"/proc/{process.pid}/fd"), True) for process in members)]
    while pending:
        folder, is_open = pending.pop()
        with suppress(OSError if is_open else FileNotFoundError), os.scandir(folder) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=is_open)
                if not (is_open and status.st_nlink):
                    yield status.st_ino, max(512 * status.st_blocks, 4096)
                if entry.is_dir(follow_symlinks=False):
                    pending.append((Path(entry), False))


if __name__ == "__main__":
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    ForkServer(Setup(*json.loads(Path(sys.argv[1]).read_bytes())), control).serve()
    os._exit(0)
