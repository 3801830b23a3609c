"""`pentacade debug`."""

from pathlib import Path

import click

from ai.commands.options import SEED, game_option, settings_option, trust_option
from games.errors import InputError

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("agent")
@click.option("--position", type=_FILE, help="Decide in this position, rather than at the start.")
@click.option("--replay", type=_FILE, help="Decide in a position of this replay.")
@click.option(
    "--move",
    type=click.IntRange(0),
    metavar="N",
    help="After this many moves of it.  [default: its last turn]",
)
@game_option
@settings_option
@click.option("--seed", type=SEED, metavar="N", help="The game's seed.  [default: 1, or the replay's]")
@trust_option
def debug(
    agent: str,
    position: Path | None,
    replay: Path | None,
    move: int | None,
    game: str | None,
    settings: dict[str, str],
    seed: int | None,
    trust: bool,
) -> None:
    """Have an agent make one decision, and show why.

    A Python agent runs in this very process, unconfined, so that breakpoint() and an IDE's debugger work.
    """
    from ai.commands.decision import Situation, decide_once

    if position and replay:
        raise InputError("give --position or --replay, not both")
    if move is not None and not replay:
        raise InputError("--move needs the --replay file that it counts in")
    if settings and replay:
        raise InputError("a replay brings its own settings: leave out --set")
    decide_once(agent, game, Situation(position, replay, move, settings, seed), trust)
