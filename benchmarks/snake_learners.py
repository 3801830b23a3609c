"""How well `q-learning` and `neuroevolution` do: trained from nothing for a set CPU time, and as shipped.

    python -m benchmarks.snake_learners [scratch] [shipped]

Each figure is the mean of apples over games that training never saw. They are played in the training kernel,
whose games the tests hold equal to the agents' games through the rules.
"""

from pathlib import Path
from time import process_time

import click
import numpy as np

from ai.kernels.chance import new_stream
from ai.snake.genetics import read_genome
from ai.snake.kernels.network import play_population
from ai.snake.kernels.practice import new_practice
from ai.snake.kernels.q_learning import Rates, learn
from ai.snake.learner import SHIPPED
from ai.snake.q_learning import read_table
from ai.snake.sensors import BASIC
from ai.training.run import Run, plan
from ai.training.weights import Weights, load_weights
from benchmarks.intervals import mean_of
from benchmarks.snake_games import FIRST_SEED

GAMES = 200
NO_LIMIT = 2**62
TRAINING_SECONDS = 20
FROM_SCRATCH = (
    "q-learning:sensors=basic",
    "neuroevolution:sensors=basic,evolution=classic",
    "q-learning",
    "neuroevolution",
)


def apples(weights: Weights, side: int) -> str:
    settings = {"width": side, "height": side, "start_length": 3}
    eaten = np.zeros((1, GAMES), np.int64)
    if weights.header.agent == "q-learning":
        sensors, table = read_table(weights)
        practice, exam = new_practice(sensors, settings), Rates(0.0, 0.0, 0.0, FIRST_SEED)
        eaten[0] = [
            learn(practice, table, exam, new_stream(0), NO_LIMIT, game + 1)[1] for game in range(GAMES)
        ]
    else:
        topology, genome = read_genome(weights)
        practice, decided = new_practice(topology.sensors, settings), np.zeros(BASIC.situations, np.int64)
        play_population(practice, genome[None], topology.activations(), decided, eaten, FIRST_SEED, NO_LIMIT)
    return mean_of(eaten[0].tolist())


def train(spec: str, seconds: float, seed: int) -> tuple[Run, float]:
    """A run of that much CPU time, and its steps a second."""
    run = Run(plan("snake", spec, {}, seed))
    began = process_time()
    while process_time() - began < seconds:
        run.advance()
    return run, run.steps / (process_time() - began)


def scratch(seed: int) -> None:
    click.echo("| Learner | CPU seconds | Apples on 10x10 |\n|---|---:|---:|")
    for spec in FROM_SCRATCH:
        run, _ = train(spec, TRAINING_SECONDS, seed)
        weights = Weights(Path(spec), run.header, run.trainer.weights())
        click.echo(f"| `{spec}` | {TRAINING_SECONDS} | {apples(weights, 10)} |")


def shipped() -> None:
    click.echo("| Shipped weights | Apples on 10x10 | Apples on 20x20 |\n|---|---:|---:|")
    for agent in ("q-learning", "neuroevolution"):
        for path in sorted(SHIPPED.glob(f"{agent}-*.npz")):
            weights = load_weights(path, "snake", agent)
            click.echo(f"| {path.stem} | {apples(weights, 10)} | {apples(weights, 20)} |")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["scratch", "shipped"]))
@click.option("--seed", default=100, help="The seed of the runs from scratch.")
def main(parts: tuple[str, ...], seed: int) -> None:
    if not parts or "scratch" in parts:
        scratch(seed)
    if not parts or "shipped" in parts:
        shipped()


if __name__ == "__main__":
    main()
