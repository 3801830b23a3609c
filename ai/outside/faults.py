"""Tells an agent's author what went wrong, in their own code."""

from collections.abc import Iterable
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException, format_exception, walk_tb
from typing import Literal

from ai.folders import CODE_FOLDER
from ai.outside.limits import MEMORY_LIMIT_BYTES
from ai.outside.text import one_line, printable, shortened
from games.errors import IllegalAction, InputError, Model

MAX_TRACEBACK_LENGTH = 6000

_OUR_FOLDERS = (CODE_FOLDER / "ai", CODE_FOLDER / "games")

Kind = Literal["load", "syntax", "crash", "exit", "memory", "timeout", "illegal", "flood"]


class Fault(Model):
    kind: Kind
    message: str
    traceback: str = ""


class AgentFailed(Exception):
    def __init__(self, kind: Kind, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.fault = Fault(kind=kind, message=message, traceback=traceback)


def failure(error: BaseException, otherwise: Kind = "crash", built_in: bool = False) -> AgentFailed:
    """What an exception says of the agent. A built-in agent's traceback keeps all its frames."""
    line, traceback = describe_fault(error)
    if built_in:
        traceback = shortened("".join(format_exception(error)), MAX_TRACEBACK_LENGTH)
    # An agent that tries an illegal move in its own search has crashed, not played it.
    thinking = any(frame.f_code.co_name == "decide" for frame, _ in walk_tb(error.__traceback__))
    if isinstance(error, IllegalAction) and not thinking:
        return AgentFailed("illegal", line, traceback)
    kinds: dict[type, Kind] = {SyntaxError: "syntax", SystemExit: "exit", MemoryError: "memory"}
    return AgentFailed(
        next((kinds[cause] for cause in kinds if isinstance(error, cause)), otherwise), line, traceback
    )


def describe_stack(frames: Iterable[FrameSummary]) -> str:
    """Where a running agent was, outermost call first."""
    lines = StackSummary.from_list([frame for frame in frames if not _is_ours(frame)]).format()
    if not lines:
        return ""
    return shortened("".join(["Traceback (most recent call last):\n", *lines]), MAX_TRACEBACK_LENGTH)


def describe_fault(error: BaseException) -> tuple[str, str]:
    """One line that names the fault, and a traceback without the arcade's own frames."""
    report = TracebackException.from_exception(error)
    _drop_our_frames(report)
    frames = [frame for frame in report.stack if not frame.filename.startswith("<")]
    if isinstance(error, InputError) and not frames:
        return one_line(str(error)), ""

    if isinstance(error, SyntaxError):
        line = f"{type(error).__name__}: {error.msg}"
        place = error.filename and (error.filename, error.lineno)
    else:
        line = _headline(error, report)
        place = (frames[-1].filename, frames[-1].lineno) if frames else None
    where = f" ({Path(place[0]).name}, line {place[1]})" if place else ""
    return one_line(line) + printable(where), shortened("".join(report.format()), MAX_TRACEBACK_LENGTH)


def _headline(error: BaseException, report: TracebackException) -> str:
    if isinstance(error, SystemExit):
        return f"the agent exited with {error.code!r}"
    if isinstance(error, MemoryError):
        return f"MemoryError: the agent ran out of memory; its limit is {MEMORY_LIMIT_BYTES // 2**20:,} MiB"
    return f"{type(error).__name__}: {report}".removesuffix(": ")


def _drop_our_frames(report: TracebackException) -> None:
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack = StackSummary.from_list([frame for frame in link.stack if not _is_ours(frame)])
        pending += [cause for cause in (link.__cause__, link.__context__) if cause]


def _is_ours(frame: FrameSummary) -> bool:
    path = Path(frame.filename)
    return frame.filename.startswith("<frozen ") or any(map(path.is_relative_to, _OUR_FOLDERS))
