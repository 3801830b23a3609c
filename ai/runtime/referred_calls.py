"""Answers the system calls that an agent's filter refers to its fork server. Linux only.

An older kernel cannot keep signals within an agent's processes. Where user namespaces are forbidden, an agent
cannot have a /dev/shm of its own, which process pools need, so its calls are carried out in another folder.
"""

import ctypes
import errno
import os
import re
from contextlib import suppress
from pathlib import Path

from seccompy.notify import AddFdFlag, Listener, Notification, RespFlag
from seccompy.syscalls import syscall_nr

_PATH_INDICES = {
    "open": [0],
    "openat": [1],
    "link": [0, 1],
    "linkat": [1, 3],
    "unlink": [0],
    "unlinkat": [1],
}
"""Which arguments of each call are paths."""
_SHARED_FILE = re.compile(rb"/dev/shm/(?!\.\.?\0)([^/\0]+)\0")
_PATH_BYTES = 512
_OPEN_FLAGS = os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC


def answer_call(listener: Listener, group: int, shared_memory: Path) -> None:
    """Answers the next call from the agent's process group."""
    with suppress(OSError):  # The caller has gone.
        call = listener.recv()
        try:
            if name := _file_call(call.nr):
                _redirect(listener, call, name, shared_memory)
            else:
                _check_signal(call, group)
                listener.respond(call.id, flags=RespFlag.CONTINUE)
        except OSError as error:
            listener.respond(call.id, error=error.errno or errno.EPERM)


def _file_call(number: int) -> str | None:
    for name in _PATH_INDICES:
        with suppress(ValueError):  # This architecture lacks the call.
            if syscall_nr(name) == number:
                return name
    return None


def _check_signal(call: Notification, group: int) -> None:
    """Raises OSError unless the signal is for the agent's own processes."""
    target = ctypes.c_int(call.args[0]).value
    if not (target in (0, -group) or (target > 0 and os.getpgid(target) == group)):
        raise PermissionError


def _redirect(listener: Listener, call: Notification, name: str, folder: Path) -> None:
    """Carries out a call on /dev/shm in the folder. Any other goes ahead, for Landlock to judge."""
    indices = _PATH_INDICES[name]
    paths = [folder / file for index in indices if (file := _shared_file(call.pid, call.args[index]))]
    if len(paths) < len(indices):
        listener.respond(call.id, flags=RespFlag.CONTINUE)
    elif name.startswith("open"):
        descriptor = os.open(paths[0], call.args[indices[0] + 1] & _OPEN_FLAGS, 0o600)
        try:
            listener.addfd(call.id, descriptor, flags=AddFdFlag.SEND, newfd_flags=os.O_CLOEXEC)
        finally:
            os.close(descriptor)
    else:
        if name.startswith("link"):
            paths[1].hardlink_to(paths[0])
        else:
            paths[0].unlink()
        listener.respond(call.id)


def _shared_file(pid: int, address: int) -> str | None:
    """Returns the name of the file, if the path at this address of a process is of one in /dev/shm."""
    with suppress(OSError, OverflowError), Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        if found := _SHARED_FILE.match(os.pread(memory.fileno(), _PATH_BYTES, address)):
            return os.fsdecode(found[1])
    return None
