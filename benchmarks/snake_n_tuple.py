"""How often the n-tuple learner fills the board, with the shipped weights and trained from nothing.

    python -m benchmarks.snake_n_tuple [shipped] [scratch]

The games are played in the training kernel, whose games the tests hold equal to the agent's games through
the rules. It cuts off a game that stops eating twice as soon as the arena does.
"""

from time import process_time

import click
import numpy as np

from ai.snake.kernels.board import LENGTH
from ai.snake.kernels.n_tuple import new_network
from ai.snake.kernels.patterns import SLOTS
from ai.snake.kernels.practice import IDLE_MOVES, IS_RUNNING, PATIENCE_LAPS, new_practice
from ai.snake.kernels.senses import Floats
from ai.snake.kernels.temporal_difference import Rates, new_batch, play_game
from ai.snake.n_tuple import IMPATIENCE, shipped_weights
from ai.snake.sensors import BASIC
from ai.training.run import Run, plan
from benchmarks.intervals import mean_of, wins_of
from benchmarks.snake_games import FIRST_SEED
from benchmarks.snake_learners import NO_LIMIT

START_LENGTH = 3
RACE_MOVES = 8100
BOARDS = ((10, 10, 5000), (6, 6, 1000), (11, 11, 500), (20, 20, 300), (30, 60, 30))
"""Width, height and games."""
SCRATCH_SEEDS = (100, 101, 102)
SCRATCH_MOVES = 5_000_000
SCRATCH_GAMES = 500
COLUMNS = (
    f"| Full boards (95% interval) | Cut off | Apples | In {RACE_MOVES:,} moves | Moves to a full board |"
)


def results(weights: Floats, width: int, height: int, games: int, impatience: float) -> str:
    practice = new_practice(BASIC, {"width": width, "height": height, "start_length": START_LENGTH})
    network = new_network(weights, width, height, impatience)
    batch, exam = new_batch(np.zeros(SLOTS, np.float32)), Rates(0.0, 1.0, 0.0, FIRST_SEED)
    apples, early_apples, moves_to_win, cut_off = [], [], [], 0
    for _ in range(games):
        moves = play_game(practice, network, batch, exam, RACE_MOVES)
        early_apples.append(int(practice.senses.board.counters[LENGTH]) - START_LENGTH)
        if practice.counters[IS_RUNNING]:
            moves += play_game(practice, network, batch, exam, NO_LIMIT)
        length = int(practice.senses.board.counters[LENGTH])
        apples.append(length - START_LENGTH)
        if length == width * height:
            moves_to_win.append(moves)
        elif practice.counters[IDLE_MOVES] == PATIENCE_LAPS * width * height:
            cut_off += 1
    speed = mean_of(moves_to_win) if moves_to_win else ""
    wins = wins_of(len(moves_to_win), games)
    return f"| {wins} | {cut_off} | {mean_of(apples)} | {mean_of(early_apples)} | {speed} |"


def shipped() -> None:
    click.echo(f"| Board | `impatience` {COLUMNS}\n|---|---:|---:|---:|---:|---:|---:|")
    for width, height, games in BOARDS:
        for impatience in (IMPATIENCE, 0):
            row = results(shipped_weights(), width, height, games, impatience)
            click.echo(f"| {width}x{height} | {impatience} {row}")


def scratch() -> None:
    click.echo(f"| Seed | CPU seconds {COLUMNS}\n|---|---:|---:|---:|---:|---:|---:|")
    for seed in SCRATCH_SEEDS:
        trainer, began = Run(plan("snake", "n-tuple", {}, seed)).trainer, process_time()
        trainer.advance(SCRATCH_MOVES)
        seconds, weights = process_time() - began, trainer.weights()["weights"].astype(np.float32)
        click.echo(f"| {seed} | {seconds:.0f} {results(weights, 10, 10, SCRATCH_GAMES, 0)}")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["shipped", "scratch"]))
def main(parts: tuple[str, ...]) -> None:
    if not parts or "shipped" in parts:
        shipped()
    if not parts or "scratch" in parts:
        scratch()


if __name__ == "__main__":
    main()
