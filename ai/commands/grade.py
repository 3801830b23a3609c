"""`pentacade grade`."""

import sys
from pathlib import Path

import click

from ai.arena.limits import MAX_JOBS
from ai.commands.bench import INTERRUPTED
from ai.commands.options import SEED, trust_option, warn_if_unconfined


@click.command()
@click.argument("rubric", metavar="RUBRIC.toml", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    required=True,
    help="Write marks.csv and a page for each student here.",
)
@click.option("--seed", type=SEED, metavar="N", help="The first game's seed.  [default: secret, or DIR's]")
@click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Games at once.  [default: all cores]"
)
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@trust_option
def grade(
    rubric: Path,
    folder: Path,
    out: Path,
    seed: int | None,
    jobs: int | None,
    cluster: str | None,
    trust: bool,
) -> None:
    """Mark a class's agents by a rubric.

    FOLDER holds a file, a folder or a zip for each student, or is a zip of those, or one agent's file.
    Run again with the same DIR, it keeps the seeds and plays only what is missing or has changed.
    """
    from ai.grading.rubric import read_rubric
    from ai.grading.run import Grading, grade_class

    tasks = read_rubric(rubric, trust)
    if cluster is None:  # Each worker of a cluster checks its own system.
        warn_if_unconfined(trust, is_whole_folder=True)
    if not grade_class(Grading(rubric, tasks, folder, out, seed, jobs, cluster, trust)):
        click.echo("Stopped before the marks were ready. The same command plays the rest.", err=True)
        sys.exit(INTERRUPTED)
