"""A bench in the terminal: a progress bar while it runs, and tables when it ends."""

import signal
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from textwrap import indent
from threading import Event
from typing import Any

from rich import box, progress, table
from rich.console import Console

from ai.arena.digest import describe_anova, describe_conditions, incidents, tables
from ai.arena.results import Document, Results
from ai.outside.faults import printable

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_WIDTH_OF_A_FILE = 200


def console(stderr: bool = False) -> Console:
    """One that takes users' text as it is, and never breaks a line that goes to a file."""
    stream: Any = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="replace")
    width = None if stream.isatty() else _WIDTH_OF_A_FILE
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def follow(playing: Generator[None, None, None], results: Results) -> None:
    """Runs a generator of `ai.arena.run` behind a progress bar, until it ends or the user stops it."""
    errors = console(stderr=True)
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("games"),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
    )
    task = bar.add_task("", total=results.total, completed=results.finished)
    with _stop_requests() as stop, bar, closing(playing):
        for _ in playing:
            bar.update(task, completed=results.finished)
            if stop.is_set():
                return


def show(document: Document) -> None:
    out = console()
    out.print(printable(f"{document['game']}: {describe_conditions(document)}"), style="bold", soft_wrap=True)
    for title, headings, rows in tables(document):
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, heading in enumerate(headings):
            grid.add_column(heading, justify="right" if index else "left", overflow="fold")
        for row in rows:
            grid.add_row(*map(printable, row))
        out.print(f"\n{title}", style="cyan")
        out.print(grid)
    for incident in incidents(document):
        out.print(
            printable(f"\n{incident.agent}: {incident.kind}: {incident.text}"), style="red", soft_wrap=True
        )
        if incident.traceback:
            out.print(indent(printable(incident.traceback).rstrip(), "    "), style="dim", soft_wrap=True)
    out.print()
    for sentence in filter(None, [describe_anova(document), *document["comparison"]["sentences"]]):
        out.print(printable(sentence), soft_wrap=True)


@contextmanager
def _stop_requests() -> Iterator[Event]:
    """A signal only sets a flag, so that it cannot land between finishing a game and keeping it."""
    stop = Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in _STOP_SIGNALS}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
