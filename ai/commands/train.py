"""`pentacade train`."""

import math
from pathlib import Path

import click

from ai.commands.options import SEED, settings_option
from games.errors import InputError


@click.command()
@click.argument("game")
@click.argument("agent")
@settings_option
@click.option("--steps", type=click.IntRange(1, 10**12), help="Train for this many steps.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Train for this long.")
@click.option("--seed", type=SEED, help="The run's seed.  [default: 0]")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The weights file to write.  [default: GAME-AGENT.npz]",
)
@click.option(
    "--resume", is_flag=True, help="Carry on from the --out file, for that many more steps or seconds."
)
def train(
    game: str,
    agent: str,
    settings: dict[str, str],
    steps: int | None,
    seconds: float | None,
    seed: int | None,
    out: Path | None,
    resume: bool,
) -> None:
    """Train an agent's weights.

    AGENT is a SPEC that holds the learner's parameters, such as q-learning:discount=0.9.
    Ctrl-C stops the run and keeps what was learnt.
    """
    from ai.spec import parse_spec
    from ai.training.console import train_in_terminal
    from ai.training.run import plan, plan_resumption

    if steps is not None and seconds is not None:
        raise InputError("give --steps or --seconds, not both")
    if seconds is not None and not math.isfinite(seconds):
        raise InputError("--seconds should be a finite number")
    out = out or Path(f"{game}-{parse_spec(agent)[0]}.npz")
    if resume:
        header, resumed = plan_resumption(game, agent, settings, seed, out)
    else:
        header, resumed = plan(game, agent, settings, seed or 0), None
    train_in_terminal(header, resumed, out, steps, seconds)
