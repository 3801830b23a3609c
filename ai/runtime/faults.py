"""Tells an agent's author what went wrong, in their own code."""

import os
from bdb import BdbQuit
from collections.abc import Iterable
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException, format_exception, walk_tb
from typing import Literal

from ai.folders import CODE_FOLDER
from ai.runtime.limits import MEMORY_BYTES, in_mebibytes
from ai.runtime.text import one_line, printable, shortened
from games.errors import IllegalAction, InputError, Model

MAX_TRACEBACK_CHARACTERS = 6000

_OUR_FOLDERS = tuple(f"{CODE_FOLDER / package}{os.sep}" for package in ("ai", "games"))

Kind = Literal[
    "load", "syntax", "crash", "exit", "memory", "limit", "timeout", "illegal", "position", "flood"
]
_KINDS: dict[type, Kind] = {SyntaxError: "syntax", SystemExit: "exit", MemoryError: "memory"}


class Fault(Model):
    kind: Kind
    message: str
    traceback: str = ""


class AgentFault(Exception):
    """Whatever an agent does wrong is raised as this."""

    def __init__(self, kind: Kind, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.fault = Fault(
            kind=kind, message=printable(message), traceback=shortened(traceback, MAX_TRACEBACK_CHARACTERS)
        )


class CannotFollow(AgentFault):
    """A bot that keeps its own board could be led through only the first `followed` moves of the game."""

    def __init__(self, reason: str, followed: int = 0) -> None:
        super().__init__("position", f"the bot keeps its own board, and cannot start here: {reason}")
        self.followed = followed


def timeout_fault(doing: str, seconds: float, traceback: str = "") -> AgentFault:
    return AgentFault("timeout", f"{doing} took longer than the limit of {seconds:g} s", traceback)


def fault_of(error: BaseException, otherwise: Kind = "crash", built_in: bool = False) -> AgentFault:
    """Returns what an exception says of the agent. A built-in agent's traceback keeps all its frames."""
    line, traceback = describe_error(error)
    if built_in:
        traceback = "".join(format_exception(error))
    # An agent that tries an illegal move in its own search has crashed, not played it.
    thinking = any(frame.f_code.co_name == "decide" for frame, _ in walk_tb(error.__traceback__))
    if isinstance(error, IllegalAction) and not thinking:
        return AgentFault("illegal", line, traceback)
    kind = next((kind for cause, kind in _KINDS.items() if isinstance(error, cause)), otherwise)
    return AgentFault(kind, line, traceback)


def describe_stack(frames: Iterable[FrameSummary]) -> str:
    """Returns where a running agent was, outermost call first."""
    lines = StackSummary.from_list([frame for frame in frames if not _is_ours(frame)]).format()
    return "".join(["Traceback (most recent call last):\n", *lines]) if lines else ""


def describe_error(error: BaseException) -> tuple[str, str]:
    """Returns one line that names the error, and a traceback without the arcade's own frames."""
    report = TracebackException.from_exception(error)
    _drop_our_frames(report)
    frames = [frame for frame in report.stack if not frame.filename.startswith("<")]
    if isinstance(error, InputError) and not frames:
        return one_line(str(error)), ""

    place = (frames[-1].filename, frames[-1].lineno) if frames else None
    if isinstance(error, SyntaxError) and error.filename:
        place = error.filename, error.lineno
    where = f" ({Path(place[0]).name}, line {place[1]})" if place else ""
    traceback = describe_stack(frames) if isinstance(error, BdbQuit) else "".join(report.format())
    return one_line(_headline(error, report)) + printable(where), shortened(
        traceback, MAX_TRACEBACK_CHARACTERS
    )


def _headline(error: BaseException, report: TracebackException) -> str:
    match error:
        case SyntaxError():
            return f"{type(error).__name__}: {error.msg}"
        case SystemExit():
            return f"the agent exited with {error.code!r}"
        case MemoryError():
            return f"MemoryError: the agent ran out of memory; its limit is {in_mebibytes(MEMORY_BYTES)}"
        case BdbQuit():
            return "a breakpoint has no terminal to stop in here; run the agent with `pentacade debug`"
    return f"{type(error).__name__}: {report}".removesuffix(": ")


def _drop_our_frames(report: TracebackException) -> None:
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack = StackSummary.from_list([frame for frame in link.stack if not _is_ours(frame)])
        pending += [cause for cause in (link.__cause__, link.__context__) if cause]


def _is_ours(frame: FrameSummary) -> bool:
    return frame.filename.startswith(("<frozen ", *_OUR_FOLDERS)) or Path(frame.filename).name == "bdb.py"
