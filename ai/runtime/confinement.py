"""Confines a Linux process. Landlock decides which files it opens, and seccomp which calls it makes."""

import ctypes
import errno
import os
import socket
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ai.folders import CODE_FOLDER, MODULE_PREFIX
from ai.runtime.limits import DISK_BYTES

if sys.platform == "linux":
    import landlockpy
    import seccompy
    from landlockpy import AccessFS, Ruleset, Scope
    from seccompy import ArgCmp, CmpOp, Filter, FilterFlag
    from seccompy.syscalls import syscall_nr

UNAVAILABLE = "This system cannot confine agents, which needs Linux 6.2 or later with Landlock"
UNCONFINED = f"{UNAVAILABLE}. Outside agents can read, write and connect wherever you can."
ARCADE_CODE = (
    [CODE_FOLDER] if MODULE_PREFIX else [CODE_FOLDER / name for name in ("ai", "games", "pentacade.py")]
)
SHARED_MEMORY = Path("/dev/shm")

# The versions of Landlock that brought each of these under its control.
_TRUNCATION_ABI, _SIGNALS_ABI, _UNIX_SOCKETS_ABI = 3, 6, 9

_SYSTEM_FILES = (
    "/usr/bin /usr/sbin /usr/lib* /usr/include /usr/share /usr/local/lib* /usr/local/share /bin /lib* "
    "/nix/store /etc/ld.so.* /etc/alternatives /etc/localtime /etc/passwd /etc/group /etc/nsswitch.conf "
    "/etc/os-release "
    "/etc/mime.types /etc/ssl/openssl.cnf /etc/java* /etc/mono /etc/perl /etc/php /etc/python3* /etc/R "
    "/dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /proc/cgroups /proc/sys/vm "
    "/sys/devices/system /sys/kernel/mm"
)
_INSTALLATION_FOLDERS = ("bin", "lib", "lib64", "libexec", "conf", "pyvenv.cfg")
_KEPT_VARIABLES = (
    "PATH",
    "LANG",
    "LC_",
    "TZ",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "JAVA_HOME",
    "OMP_",
    "OPENBLAS_",
    "MKL_",
    "NUMBA_",
)

_FORBIDDEN_CALLS = (
    # A file's owner, mode, times and attributes, and watching a folder to learn the names in it.
    "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat setxattr "
    "lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat file_setattr "
    "inotify_add_watch fanotify_init "
    # What all of a user's processes share.
    "shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink "
    "add_key request_key keyctl ioprio_set "
    # Ways round this filter, and into the kernel.
    "io_uring_setup bpf perf_event_open syslog unshare setns"
)
_CALLS_ON_A_PROCESS = "prlimit64 sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
_SIGNAL_CALLS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
_X32_CALL = 0x40000000
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_CAPABILITIES_VERSION = 0x20080522
_SIGNALLING_REQUESTS = ("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)
"""F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP, each of which has a file signal some process."""


@cache
def is_available() -> bool:
    if sys.platform != "linux":
        return False
    with suppress(OSError):  # A container's own filter may forbid the question.
        return (
            landlockpy.abi_version() >= _TRUNCATION_ABI and bool(syscall_nr("kill")) and seccompy.supported()
        )
    return False


def allows_unix_sockets() -> bool:
    return landlockpy.abi_version() >= _UNIX_SOCKETS_ABI


def kept_environment() -> dict[str, str]:
    """Returns the variables that programs need to run. The others may hold secrets."""
    return {name: value for name, value in os.environ.items() if name.startswith(_KEPT_VARIABLES)}


def readable_paths(hidden: Collection[Path], program: str | None) -> list[str]:
    """Returns Python, its packages, the system's programs and libraries, and the arcade, less `hidden`."""
    programs = [Path(program).resolve()] if program else []
    folders = [*map(Path, os.get_exec_path()), *(path.parent for path in programs)]
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    prefixes |= {folder.parent for folder in folders if folder.is_absolute() and folder.name == "bin"}
    # A checkout may hold other agents, so only its packages are readable.
    checkout = None if MODULE_PREFIX else CODE_FOLDER
    roots = [
        *(path for pattern in _SYSTEM_FILES.split() for path in Path("/").glob(pattern[1:])),
        *(prefix / name for prefix in prefixes for name in _INSTALLATION_FOLDERS),
        *(path for path in map(Path, sys.path) if path.is_absolute() and path != checkout),
        *ARCADE_CODE,
        *programs,
    ]
    resolved = {Path(os.path.realpath(root)) for root in roots}
    return sorted(str(path) for root in resolved for path in _without(root, hidden))


def _without(root: Path, hidden: Collection[Path]) -> Iterator[Path]:
    """Yields a folder, or its parts if something in it is hidden, since Landlock can only allow."""
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
    elif root not in hidden:
        with suppress(OSError):
            for part in root.iterdir():
                yield from () if part.is_symlink() else _without(part, hidden)


def mount_private_folders(*folders: Path) -> bool:
    """Covers each folder with an empty, bounded one. Returns False if user namespaces are forbidden."""
    libc = ctypes.CDLL(None)
    identity = {
        "setgroups": "deny",
        "uid_map": f"{os.getuid()} {os.getuid()} 1",
        "gid_map": f"{os.getgid()} {os.getgid()} 1",
    }
    if libc.unshare(_CLONE_NEWUSER | _CLONE_NEWNS):
        return False
    try:
        for name, text in identity.items():
            Path("/proc/self", name).write_text(text)
    except OSError:
        return False
    options = f"size={DISK_BYTES},nr_inodes=65536".encode()
    return not any(
        libc.mount(b"tmpfs", bytes(folder), b"tmpfs", ctypes.c_ulong(0), options) for folder in folders
    )


def restrict_files(readable: Iterable[str | Path], writable: Iterable[str | Path]) -> None:
    """Limits this process to these paths, and keeps it from signalling or tracing any but its own."""
    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    write = read | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    write_in_folder = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for paths, in_file, in_folder in (
            (readable, read, read | AccessFS.READ_DIR),
            ([*writable, os.devnull], write, write_in_folder),
        ):
            for path in paths:
                with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    rules.allow_path(path, in_folder if os.path.isdir(path) else in_file)  # noqa: PTH112
        rules.restrict()


def drop_capabilities() -> None:
    """Takes away what root, or the maker of a user namespace, may do beyond other users."""
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None).capset(header, none):
        raise OSError("cannot drop capabilities")


def forbid_system_calls() -> None:
    """Takes the network from this process, and whatever else reaches past Landlock."""
    calls = Filter()
    _answer(calls, _FORBIDDEN_CALLS, errno.EPERM)
    _answer(calls, _CALLS_ON_A_PROCESS, errno.EPERM, ArgCmp(0, CmpOp.NE, 0))
    _answer(calls, "setpriority", errno.EPERM, ArgCmp(0, CmpOp.NE, os.PRIO_PROCESS))
    _answer(calls, "setpriority", errno.EPERM, ArgCmp(1, CmpOp.NE, 0))
    _answer(calls, "socket", errno.EACCES, ArgCmp(0, CmpOp.NE, socket.AF_UNIX))
    if not allows_unix_sockets():
        _answer(calls, "socket", errno.EACCES)
        _answer(
            calls, "socketpair", errno.EACCES, _equals(1, socket.SOCK_DGRAM, 0b1110)
        )  # It could send anywhere.
    calls.load()


def game_filter(has_own_mounts: bool) -> "Filter":
    """Returns a filter that keeps processes in their group, so that they can be counted and killed together.

    It refers signals to a listener where Landlock cannot keep them within the group, and likewise the calls
    that may be for shared memory where that has no mount of its own.
    """
    scopes_signals = landlockpy.abi_version() >= _SIGNALS_ABI
    listening = FilterFlag.NEW_LISTENER | FilterFlag.WAIT_KILLABLE_RECV
    calls = Filter(flags=FilterFlag.NONE if scopes_signals and has_own_mounts else listening)
    _answer(calls, "setsid setpgid", 0)
    if not has_own_mounts:
        _refer_shared_memory(calls)
    if not scopes_signals:
        for name in _SIGNAL_CALLS.split():
            calls.notify(name)
            calls.errno(syscall_nr(name) | _X32_CALL, errno.ENOSYS)
        _answer(calls, "pidfd_send_signal", errno.ENOSYS)
        for name, request in _SIGNALLING_REQUESTS:
            _answer(calls, name, errno.EPERM, _equals(1, request))
    return calls


def _refer_shared_memory(calls: "Filter") -> None:
    """Refers what libc's `sem_open` and `shm_open` call. They open to read and write, or follow no link."""
    for name in ("link", "linkat", "unlink", "unlinkat"):
        with suppress(ValueError):  # This architecture lacks the call.
            calls.notify(name)
    for name, flags_index in (("open", 1), ("openat", 2)):
        for flag in (os.O_RDWR, os.O_NOFOLLOW):
            with suppress(ValueError):
                calls.notify(name, args=[_equals(flags_index, flag, flag)])


def _answer(calls: "Filter", names: str, error: int, *conditions: "ArgCmp") -> None:
    """Has these system calls return this error, and do nothing."""
    for name in names.split():
        with suppress(ValueError):  # This architecture lacks the call.
            calls.errno(name, error, args=conditions)
            calls.errno(syscall_nr(name) | _X32_CALL, errno.ENOSYS)


def _equals(index: int, value: int, mask: int = 2**32 - 1) -> "ArgCmp":
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)
