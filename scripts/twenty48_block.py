"""Builds what the 2048 champion needs beside a block: `python -m scripts.twenty48_block tables|steering`."""

from pathlib import Path

import click
import numpy as np

from ai.twenty48.block.files import STEERING_FILE, TABLES_FILE, load_odds, save_steering, save_tables
from ai.twenty48.block.solver import often_met, solve, visit_shares
from ai.twenty48.block.training import new_learner, train
from ai.twenty48.kernels.block import OddsTable
from ai.twenty48.kernels.block_learning import WEIGHT

SPARE_SUMS = {7: 28, 8: 36, 9: 64}
"""By the goal's rank. A tight limit makes a table leave a tidy board for the next one."""
LEAST_SHARE = 1e-7
REPORTS = 10


@click.group()
def main() -> None:
    """Builds the tables first, since the steering network trains with them."""


@main.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=TABLES_FILE)
def tables(out: Path) -> None:
    """Solves the block for a 128, a 256 and a 512. It needs about 5 GB of memory."""
    parts = [_table(goal, spare) for goal, spare in SPARE_SUMS.items()]
    save_tables(out, OddsTable(*map(np.concatenate, zip(*parts, strict=True))))


def _table(goal: int, spare: int) -> OddsTable:
    solution = solve(goal, spare)
    shares = visit_shares(solution)
    table = often_met(solution, shares, LEAST_SHARE)
    settled = 64 // 2
    odds = np.average(solution.odds[settled], weights=shares[settled])
    solved, kept = sum(map(len, solution.boards)), len(table.keys)
    click.echo(f"{2**goal}: {solved:,} boards, {kept:,} kept; {odds:.2%} from a tile sum of {2 * settled}")
    return table


@main.command()
@click.option("--moves", type=click.IntRange(min=REPORTS), default=240_000_000, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=STEERING_FILE)
def steering(moves: int, seed: int, out: Path) -> None:
    """Trains the steering network, and prints how often it builds the next 512 without search."""
    learner = new_learner(load_odds(TABLES_FILE), seed)
    for _ in range(REPORTS):
        click.echo("  ".join(f"{share:.1%}" for share in train(learner, moves // REPORTS)))
    save_steering(out, learner.entries[:, WEIGHT], seed, moves)


if __name__ == "__main__":
    main()
