"""A bench in the terminal: a progress bar while it runs, and tables when it ends."""

from collections.abc import Generator
from contextlib import closing
from textwrap import indent

from rich import box, progress, table

from ai.arena import cross_table
from ai.arena.document import Document
from ai.arena.results import Results
from ai.arena.tables import Table, describe_anova, describe_conditions, incidents, tables
from ai.runtime.text import printable
from ai.terminal import plain_console, stop_requests

MAX_CROSS_TABLE_AGENTS = 10
"""More columns do not fit a terminal."""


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
    for title, headings, rows in [*tables(document), *_cross_table(document)]:
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, heading in enumerate(headings):
            grid.add_column(heading, justify="left" if index == 1 else "right", overflow="fold")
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
    if document["round_robin"] and len(document["ranking"]) > MAX_CROSS_TABLE_AGENTS:
        out.print("The cross-table is too wide for a terminal; --html writes it.", soft_wrap=True)
    for sentence in filter(None, [describe_anova(document), *document["comparison"]["sentences"]]):
        out.print(printable(sentence), soft_wrap=True)


def _cross_table(document: Document) -> list[Table]:
    lines = cross_table.cross_table(document)
    if not 0 < len(lines) <= MAX_CROSS_TABLE_AGENTS:
        return []
    rows = [
        [str(number), agent, *(cell.text if cell else "" for cell in cells)] for number, agent, cells in lines
    ]
    return [Table(cross_table.TITLE, ["", "agent", *(str(line.number) for line in lines)], rows)]
