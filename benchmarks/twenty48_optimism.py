"""Trains the 2048 network from zero and from optimistic values (Guei et al., 2022), for equal moves."""

import click
import numpy as np

from ai.twenty48.kernels.lanes import FINISHED, SCORED
from ai.twenty48.kernels.learning import WEIGHT
from ai.twenty48.kernels.network import LOOKUPS
from ai.twenty48.training import Training
from benchmarks.intervals import mean_of

GAMES = 300


def scores_after(moves: int, initial_value: float, seed: int) -> list[int]:
    """Returns the scores of games without search, played once learning has stopped."""
    training = Training(rate=1.0, rehearsals=8, finales=0, seed=seed, resumed=None)
    training.learner.entries[:, :, WEIGHT] = initial_value / LOOKUPS
    training.advance(moves)
    training.learner = training.learner._replace(rate=0.0, rehearsals=0)
    scores: list[int] = []
    while len(scores) <= GAMES:
        tally = np.zeros((1, 3), np.int64)
        training.train(tally, 1)
        if tally[0, FINISHED]:
            scores.append(int(tally[0, SCORED]))
    return scores[1:]  # The first began while it was learning.


@click.command()
@click.argument("initial_values", type=float, nargs=-1, required=True)
@click.option("--moves", default=20_000_000)
@click.option("--seed", default=1)
def main(initial_values: tuple[float, ...], moves: int, seed: int) -> None:
    for value in initial_values:
        print(f"from {value:,.0f} points: {mean_of(scores_after(moves, value, seed))}", flush=True)


if __name__ == "__main__":
    main()
