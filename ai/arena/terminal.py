"""A bench in the terminal: a progress bar while it runs, and tables when it ends."""

from collections.abc import Generator
from contextlib import closing
from textwrap import indent

from rich import box, progress, table

from ai.arena.digest import describe_anova, describe_conditions, incidents, tables
from ai.arena.results import Document, Results
from ai.runtime.text import printable
from ai.terminal import plain_console, stop_requests


def follow(playing: Generator[None, None, None], results: Results) -> None:
    """Runs a generator of `ai.arena.run` behind a progress bar, until it ends or the user stops it."""
    errors = plain_console(stderr=True)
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
    with stop_requests() as stop, bar, closing(playing):
        for _ in playing:
            bar.update(task, completed=results.finished)
            if stop.is_set():
                return


def show(document: Document) -> None:
    out = plain_console()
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
