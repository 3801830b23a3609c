"""Starts a clean process for each game of an outside agent: by a fork on Linux, and afresh elsewhere."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple, Protocol

from ai.runtime import confinement
from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault, Kind, timeout_fault
from ai.runtime.folder import code_files, main_file
from ai.runtime.loader import read_source
from ai.runtime.process import kill_group, launch, python_command
from games.errors import InputError, quoted

CAN_FORK = sys.platform == "linux"
"""macOS has a fork too, but its own libraries do not survive one."""
IDLE_SECONDS = 30
MAX_IDLE_SERVERS = 4

_HOST = "ai.runtime.host"
_SETS_A_VARIABLE = re.compile(r"environ(\[.*\]\s*=[^=]|\.setdefault|\.update)|putenv")


class Setup(NamedTuple):
    """All that a fork server is told."""

    folder: str
    """The agent's working folder."""
    scratch: str
    command: list[str] | None
    """None for an agent in Python."""
    imports: list[str]
    is_limited: bool
    readable: list[str] | None
    """None if it is not confined."""


class Ending(NamedTuple):
    status: int
    """The exit status, or minus the number of the signal."""
    kind: Kind | None = None
    message: str = ""
    """With `kind`, the limit for which it was killed."""


class Process(Protocol):
    def interrupt(self) -> None:
        """Has a Python agent print where it is, and end."""

    def wait(self, seconds: float) -> Ending | None: ...

    def kill(self) -> None:
        """Ends it with all that it has started. It is not to be used again."""


def is_confined(entrant: Entrant) -> bool:
    return CAN_FORK and not entrant.trusted and confinement.is_available()


def home_of(entrant: Entrant) -> Path:
    """Returns the folder that the agent sees as its own. A trusted one sees the real folder."""
    assert entrant.file and entrant.snapshot
    is_real = entrant.trusted and entrant.file.parent.is_dir()  # On a cluster it may not be there.
    return entrant.file.parent if is_real else Path(entrant.snapshot.path).parent


def start_process(
    entrant: Entrant, command: list[str] | None, game: str, pipes: list[int], seconds: float
) -> Process:
    """Starts a command, or else the host of a Python agent, on these standard streams. Raises AgentFault."""
    assert entrant.snapshot
    folder = str(Path.cwd() if entrant.trusted and not command else home_of(entrant))
    environment = confinement.kept_environment() if is_confined(entrant) else dict(os.environ)
    environment["PATH"] = _search_path()
    command = command and locate_command(command, entrant)
    try:
        if not CAN_FORK:
            streams: dict[str, Any] = dict(zip(("stdin", "stdout", "stderr"), pipes, strict=True))
            return _FreshProcess(launch(command or python_command(_HOST), environment, cwd=folder, **streams))
        server = _ForkServer.take_idle(entrant.snapshot.path)
        server = server or _ForkServer(entrant, command, folder, environment, seconds)
        socket.send_fds(server.control, [f"start {game}".encode()], pipes)
    except OSError as error:
        raise AgentFault("load", f"the agent's process could not be started: {error}") from None
    return server


def locate_command(command: list[str], entrant: Entrant) -> list[str]:
    """Returns the command with its program found, and with the copy of each file that it names."""
    assert entrant.snapshot and entrant.file
    copy, home = Path(entrant.snapshot.path).parent, home_of(entrant)
    real, class_folder = entrant.file.parent, Path(entrant.source).parent.resolve()

    def copied(word: str) -> str:
        path = copy / str(real / word).removeprefix(f"{real}{os.sep}")
        return str(path) if (home != copy or os.path.isabs(word)) and os.path.isfile(path) else word  # noqa: PTH113, PTH117

    name = command[0]
    program = shutil.which(name, path=_search_path()) if Path(name).name == name else None
    program = program or shutil.which(copy / copied(name)) or shutil.which(home / name)
    if program is None:
        reason = "is not executable; use chmod +x" if os.path.isfile(home / name) else "was not found"  # noqa: PTH113
        raise AgentFault("load", f"the command {quoted(name)} {reason}")
    folders = [folder for folder in Path(program).resolve().parents if folder.parent == class_folder]
    if not entrant.trusted and any(main_file(folder) for folder in folders if folder != real.resolve()):
        raise AgentFault("load", f"the command {quoted(name)} is another agent's; --trust allows that")
    return [str(program), *map(copied, command[1:])]


def _search_path() -> str:
    """Returns a PATH on which a bare `python` is the one that has the arcade's packages."""
    return os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])


class _FreshProcess:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process

    def interrupt(self) -> None:
        self._process.send_signal(getattr(signal, "SIGUSR2", signal.SIGTERM))

    def wait(self, seconds: float) -> Ending | None:
        with suppress(subprocess.TimeoutExpired):
            return Ending(self._process.wait(seconds))
        return None

    def kill(self) -> None:
        kill_group(self._process.pid)
        self._process.wait()


class _ForkServer:
    """The parent's end of `ai.runtime.forkserver`. It stands for the game's process until that is killed."""

    _idle: list["_ForkServer"] = []
    _idle_lock = Lock()

    def __init__(
        self,
        entrant: Entrant,
        command: list[str] | None,
        folder: str,
        environment: dict[str, str],
        seconds: float,
    ) -> None:
        snapshot = entrant.snapshot
        assert snapshot
        self._key, self._idle_since = snapshot.path, 0.0
        self._ending: Ending | None = None
        self._scratch = mkdtemp(dir=Path(snapshot.path).parents[1])
        readable = _readable_paths(entrant, command) if is_confined(entrant) else None
        imports = [] if command else [_HOST, "pentacade", "numpy.random", *_safe_imports(entrant)]
        setup = Path(self._scratch, "setup.json")
        setup.write_text(
            json.dumps(Setup(folder, self._scratch, command, imports, not entrant.trusted, readable))
        )

        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = launch(
                python_command("ai.runtime.forkserver", str(setup)),
                environment,
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self.control.settimeout(seconds)
        try:
            if not self.control.recv(256):
                raise OSError("it died while it imported the agent's packages")
        except OSError as error:
            self._close()
            raise timeout_fault("loading", seconds) if isinstance(error, TimeoutError) else error from None

    @classmethod
    def take_idle(cls, key: str) -> "_ForkServer | None":
        with cls._idle_lock:
            for server in list(cls._idle):
                if (
                    monotonic() > server._idle_since + IDLE_SECONDS
                    or server._process.poll() is not None
                    or len(cls._idle) > MAX_IDLE_SERVERS
                ):
                    cls._idle.remove(server)
                    server._close()
                elif server._key == key:
                    cls._idle.remove(server)
                    return server
        return None

    def interrupt(self) -> None:
        with suppress(OSError):
            self.control.send(b"interrupt")

    def wait(self, seconds: float) -> Ending | None:
        if self._ending is None:
            self.control.settimeout(seconds)
            with suppress(OSError, ValueError):
                self._ending = Ending(*json.loads(self.control.recv(1024)))
        return self._ending

    def kill(self) -> None:
        with suppress(OSError):
            self.control.send(b"kill")
        if self.wait(IDLE_SECONDS) is None:
            self._close()
            return
        self._ending, self._idle_since = None, monotonic()
        with self._idle_lock:
            self._idle.append(self)

    def _close(self) -> None:
        self.control.close()
        kill_group(self._process.pid)
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)


def _readable_paths(entrant: Entrant, command: list[str] | None) -> list[str]:
    """Returns what any agent may read, and the originals of its own files, which it may name in full."""
    assert entrant.file and entrant.snapshot
    copy, real = Path(entrant.snapshot.path).parent, entrant.file.parent.resolve()
    originals = [real / path.relative_to(copy) for path in copy.rglob("*") if path.is_file()]
    shared = confinement.readable_paths(
        list(map(Path, entrant.snapshot.hidden)), command[0] if command else None
    )
    return [*shared, *(str(path) for path in originals if path.is_file() and path.resolve() == path)]


def _safe_imports(entrant: Entrant) -> list[str]:
    """Returns the modules that can be imported before the agent runs, with no difference to it."""
    assert entrant.snapshot
    with suppress(InputError):
        # A package may read, as it is imported, a variable that the agent means to set first.
        if not any(
            _SETS_A_VARIABLE.search(read_source(path)) for path in code_files(Path(entrant.snapshot.path))
        ):
            return [name for name in entrant.snapshot.imports if "__main__" not in name]
    return []
