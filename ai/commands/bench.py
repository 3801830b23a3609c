"""`pentacade bench`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from ai.arena.limits import DEFAULT_GAMES, DEFAULT_OPPONENT, MAX_GAMES, MAX_JOBS, MAX_MOVE_SECONDS
from ai.commands.options import SEED, settings_option, trust_option, warn_if_unconfined
from games.chance import new_seed
from games.errors import InputError
from games.rules import MAX_COUNT

INTERRUPTED = 130
_FILE = click.Path(dir_okay=False, path_type=Path)


def _seed(context: click.Context, option: click.Parameter, text: str) -> int | None:
    """Returns None for a secret seed."""
    return None if text.strip().lower() == "secret" else SEED(text, option, context)


@click.command()
@click.argument("game")
@click.option(
    "--agent",
    "agents",
    metavar="SPEC",
    multiple=True,
    required=True,
    help="NAME[:KEY=VALUE,...], a .py or .toml file, a folder, or a URL. Repeat it for each agent.",
)
@click.option("--opponent", metavar="SPEC", help=f"In a two-player game.  [default: {DEFAULT_OPPONENT}]")
@click.option("--round-robin", is_flag=True, help="Have the agents play each other, and rate them.")
@settings_option
@click.option("--start", type=_FILE, metavar="POSITION.json", help="Begin every game from this position.")
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    metavar="N",
    default=DEFAULT_GAMES,
    show_default=True,
    help="For each agent, or in a round robin for each pair.",
)
@click.option(
    "--seed",
    metavar="N|secret",
    default="1",
    show_default=True,
    callback=_seed,
    help="The first game's seed. No agent can guess a secret one, which is printed at the end.",
)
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
@trust_option
def bench(
    game: str,
    agents: tuple[str, ...],
    opponent: str | None,
    round_robin: bool,
    settings: dict[str, str],
    start: Path | None,
    games: int,
    seed: int | None,
    max_moves: int | None,
    move_timeout: float | None,
    jobs: int | None,
    cluster: str | None,
    json_file: Path | None,
    resume: bool,
    csv_file: Path | None,
    html_file: Path | None,
    replays: Path | None,
    trust: bool,
) -> None:
    """Compare agents on the same seeds.

    Ctrl-C stops the run and keeps its finished games.
    """
    from ai.arena.command_line import command_line_plan, open_executor
    from ai.arena.outputs import Outputs
    from ai.arena.results import Results, stored_seed, to_json
    from ai.arena.run import play_and_save
    from ai.arena.terminal import follow, show
    from ai.runtime.entrant import is_built_in, is_class_folder
    from ai.runtime.snapshot import Snapshots
    from ai.saving import keep_earlier, save

    if move_timeout is not None and not 0 < move_timeout <= MAX_MOVE_SECONDS:
        raise InputError(f"--move-timeout should be above 0 and at most {MAX_MOVE_SECONDS:,} seconds")
    if resume and not json_file:
        raise InputError("--resume needs the --json file to continue")
    earlier = json_file if resume and json_file and json_file.exists() else None
    is_secret = seed is None
    if seed is None:
        seed = stored_seed(earlier) if earlier else new_seed()
    plan = command_line_plan(
        game,
        agents,
        opponent,
        settings,
        start,
        games,
        trust,
        round_robin,
        seed=seed,
        max_moves=max_moves,
        move_timeout=move_timeout,
    )
    if any(entrant.kind == "file" for entrant in plan.entrants):
        warn_if_unconfined(
            trust, any(is_class_folder(spec) and not is_built_in(game, spec) for spec in agents)
        )
    outputs = Outputs(json_file, csv_file, html_file, replays)
    outputs.check(plan, start)
    with closing(Snapshots(outputs.paths())) as snapshots:
        results = Results(plan.with_snapshots(snapshots))
        changed = results.resume(earlier) if earlier else []
        for label in changed:
            click.echo(f"{label} has changed, so its games are played again.", err=True)
        if earlier:
            click.echo(f"Resuming with {results.finished:,} of {results.total:,} games played.", err=True)
        if earlier and changed and results.finished:  # The file is about to lose the changed agents' games.
            keep_earlier(earlier)
            save(earlier, to_json(results.checkpoint()))
        follow(
            play_and_save(results, open_executor(results.plan, jobs, cluster), json_file, replays), results
        )
    document = results.document()
    try:
        if results.finished:
            outputs.write(document)
    finally:
        show(document)
        if is_secret:
            click.echo(f"The secret seed was {seed}; --seed {seed} plays these games again.")
    if not document["complete"]:
        advice = "Add --resume to play the rest." if json_file else "With --json, a run can be resumed."
        click.echo(f"Stopped after {results.finished:,} of {results.total:,} games. {advice}", err=True)
        sys.exit(INTERRUPTED)
