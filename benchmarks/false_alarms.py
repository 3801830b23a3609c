"""How often a bench calls a gap real among agents that are all alike. The rule allows 5% of runs."""

import gc
from collections.abc import Callable
from itertools import combinations

import click
import numpy as np
from numpy.typing import NDArray

from ai.arena.estimates import ALPHA
from ai.arena.significance import significance
from benchmarks.intervals import wins_of

Draw = Callable[[np.random.Generator, tuple[int, int]], NDArray[np.float64]]

SCORES: dict[str, Draw] = {
    "bell-shaped": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: rng.lognormal(7, 1.5, shape).round(),
    "mostly draws": lambda rng, shape: rng.choice([0, 0.5, 1], shape, p=[0.1, 0.8, 0.1]),
    "win or lose": lambda rng, shape: rng.choice([0.0, 1.0], shape),
}


def false_alarms(draw: Draw, agents: int, seeds: int, runs: int, rng: np.random.Generator) -> int:
    """Returns the number of simulated benches in which any pair of agents is said to differ."""
    tables = (draw(rng, (agents, seeds)) for _ in range(runs))
    families = ([(a - b).tolist() for a, b in combinations(table, 2)] for table in tables)
    return sum(any(test.p_holm < ALPHA for test in significance(family)) for family in families)


@click.command()
@click.option("--runs", type=click.IntRange(1), default=1000, help="Simulated benches for each line.")
@click.option("--seeds", type=click.IntRange(2), default=20, help="Games for each agent.")
@click.option("--seed", type=click.IntRange(0), default=1)
def main(runs: int, seeds: int, seed: int) -> None:
    gc.freeze()  # statsmodels collects garbage in every correction, which would take nearly all the time.
    rng = np.random.default_rng(seed)
    for name, draw in SCORES.items():
        for agents in (2, 8):
            click.echo(
                f"{name}, {agents} agents: {wins_of(false_alarms(draw, agents, seeds, runs, rng), runs)}"
            )


if __name__ == "__main__":
    main()
