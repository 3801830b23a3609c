"""`pentacade bench`."""

import sys
from pathlib import Path

import click

from ai.arena.limits import DEFAULT_GAMES, DEFAULT_OPPONENT, MAX_GAMES, MAX_JOBS, MAX_MOVE_SECONDS
from ai.commands.options import SEED, settings_option
from games.errors import InputError
from games.rules import MAX_COUNT

INTERRUPTED = 130
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("game")
@click.option(
    "--agent",
    "agents",
    metavar="SPEC",
    multiple=True,
    required=True,
    help="NAME[:KEY=VALUE,...], a .py file, a folder of them, or a URL. Repeat it for each agent.",
)
@click.option("--opponent", metavar="SPEC", help=f"In a two-player game.  [default: {DEFAULT_OPPONENT}]")
@settings_option
@click.option("--start", type=_FILE, metavar="POSITION.json", help="Begin every game from this position.")
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    metavar="N",
    default=DEFAULT_GAMES,
    show_default=True,
    help="For each agent.",
)
@click.option("--seed", type=SEED, metavar="N", default=1, show_default=True, help="The first game's seed.")
@click.option(
    "--max-moves",
    type=click.IntRange(1, MAX_COUNT),
    metavar="N",
    help="Cut each game off after this many moves.",
)
@click.option(
    "--move-timeout",
    type=float,
    metavar="SECONDS",
    help="The limit on a move.  [default: 10 for your own agents]",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="Games played at once.  [default: all cores]",
)
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option("--json", "json_file", type=_FILE, help="Write the results here, as the games finish.")
@click.option("--resume", is_flag=True, help="Keep the games in the --json file, and play the rest.")
@click.option("--csv", "csv_file", type=_FILE, help="Write one line for each game.")
@click.option("--html", "html_file", type=_FILE, help="Write a report with plots.")
@click.option(
    "--replays", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Save every game here."
)
def bench(
    game: str,
    agents: tuple[str, ...],
    opponent: str | None,
    settings: dict[str, str],
    start: Path | None,
    games: int,
    seed: int,
    max_moves: int | None,
    move_timeout: float | None,
    jobs: int | None,
    cluster: str | None,
    json_file: Path | None,
    resume: bool,
    csv_file: Path | None,
    html_file: Path | None,
    replays: Path | None,
) -> None:
    """Compare agents on the same seeds.

    Ctrl-C stops the run and keeps its finished games.
    """
    from ai.arena.command_line import command_line_plan, open_venue
    from ai.arena.outputs import Outputs
    from ai.arena.results import Results
    from ai.arena.run import play_and_save
    from ai.arena.terminal import follow, show

    if move_timeout is not None and not 0 < move_timeout <= MAX_MOVE_SECONDS:
        raise InputError(f"--move-timeout should be above 0 and at most {MAX_MOVE_SECONDS:,} seconds")
    if resume and not json_file:
        raise InputError("--resume needs the --json file to continue")
    plan = command_line_plan(
        game,
        agents,
        opponent,
        settings,
        start,
        games,
        seed=seed,
        max_moves=max_moves,
        move_timeout=move_timeout,
    )
    outputs = Outputs(json_file, csv_file, html_file, replays)
    outputs.check(plan, start)
    results = Results(plan)
    if resume and json_file and json_file.exists():
        for changed in results.resume(json_file):
            click.echo(f"{changed} has changed, so its games are played again.", err=True)
        click.echo(f"Resuming with {results.finished:,} of {results.total:,} games played.", err=True)

    follow(play_and_save(results, open_venue(plan, jobs, cluster), json_file, replays), results)
    document = results.document()
    try:
        if results.finished:
            outputs.write(document)
    finally:
        show(document)
    if not document["complete"]:
        advice = "Add --resume to play the rest." if json_file else "With --json, a run can be resumed."
        click.echo(f"Stopped after {results.finished:,} of {results.total:,} games. {advice}", err=True)
        sys.exit(INTERRUPTED)
