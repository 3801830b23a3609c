"""`pentacade replay`."""

import json
import sys
from pathlib import Path

import click

from ai.commands.options import FAILED_CHECK
from games.replay import MAX_REPLAY_BYTES, ReplayMismatch, read_replay
from games.text import read_file


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--positions", is_flag=True, help="Print one JSON line for each move, and the last position.")
def replay(file: Path, positions: bool) -> None:
    """Check a replay by playing it again."""
    try:
        match = read_replay(read_file(file, MAX_REPLAY_BYTES))
    except ReplayMismatch as mismatch:
        click.echo(f"Failed: {mismatch}", err=True)
        sys.exit(FAILED_CHECK)

    rules = match.rules
    if positions:
        for state, action in match.history():
            played = None if action is None else rules.action_to_json(action)
            click.echo(json.dumps({"position": rules.position(state), "action": played}))
        return
    winner = rules.winner(match.state)
    ending = f"won by {winner}" if winner else rules.outcome(match.state) or "unfinished"
    score = f", score {rules.score(match.state)}" if len(rules.seats) == 1 else ""
    click.echo(f"OK: {rules.name}, seed {match.seed}, {match.index} moves{score}, {ending}.")
