"""Network evaluations and training moves a second for the 2048 champion, in CPU time.

`python -m benchmarks.twenty48_speed PATH` also times a built moporgic/TDL2048 on the same task.
"""

import os
import re
import subprocess
import sys
from itertools import product
from time import process_time

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import kernel
from ai.player import play_match
from ai.twenty48.champion import Champion
from ai.twenty48.downgrading import downgraded
from ai.twenty48.kernels.board import MOVES, make_slides, pack, slide
from ai.twenty48.kernels.lanes import FINISHED, PLAYED
from ai.twenty48.kernels.learning import TRACE_DECAY
from ai.twenty48.kernels.network import GENERAL, Table, evaluate
from ai.twenty48.training import Training
from ai.twenty48.unpacked import SHIPPED, load_tables
from games.twenty48 import GAME

GAMES = 1000
"""Both learners start from nothing and play this many games."""
PASSES = 10
PEER_NETWORKS = ("4x6patt/k.matsuzaki", "4x6patt")
"""Ours, and one of the same size for which TDL2048 has its patterns compiled in."""


@kernel
def evaluate_all(table: Table, boards: NDArray[np.int64]) -> float:
    total = 0.0
    for board in boards:
        total += evaluate(table, board)
    return total


def evaluations_a_second() -> float:
    """On the boards that the champion weighs in three games, in their order."""
    slides, table = make_slides(), load_tables(SHIPPED)[GENERAL]
    matches = [play_match(GAME.rules, Champion(depth=1), seed=seed) for seed in range(3)]
    played = [
        pack(downgraded(state.board, knows_finale=False).ranks)
        for match in matches
        for state, _ in match.history()
    ]
    boards = np.array([slide(slides, board, move)[0] for board in played for move in range(MOVES)])
    evaluate_all(table, boards)
    began = process_time()
    for _ in range(PASSES):
        evaluate_all(table, boards)
    return PASSES * len(boards) / (process_time() - began)


def training_moves_a_second() -> float:
    training, tally = (
        Training(rate=1.0, rehearsals=0, finales=0, seed=1, resumed=None),
        np.zeros((1, 3), np.int64),
    )
    training.learner.entries[:, ::256] = 0  # The peer's memory is in place before it starts, so ours is too.
    began = process_time()
    while tally[0, FINISHED] < GAMES:
        training.train(tally, 100)
    return float(tally[0, PLAYED] / (process_time() - began))


def run_peer(program: str, network: str, games: int) -> tuple[float, float]:
    """TDL2048's moves and CPU seconds. It reports only its milliseconds on the clock and its rate."""
    command = [program, "-n", network, "-a", "1", "coherence", "-l", str(TRACE_DECAY), "-t", f"1x{games}"]
    before = os.times()
    log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    after = os.times()
    milliseconds, rate = re.findall(r"(\d+)ms (\S+)ops", log)[0]
    moves = int(milliseconds) / 1000 * float(rate) if int(milliseconds) else 0
    return moves, after.children_user - before.children_user


def main() -> None:
    print(f"network evaluations a second  {evaluations_a_second():12,.0f}")
    ours = training_moves_a_second()
    print(f"training moves a second       {ours:12,.0f}")
    for program, network in product(sys.argv[1:], PEER_NETWORKS):
        (_, setting_up), (moves, seconds) = run_peer(program, network, 1), run_peer(program, network, GAMES)
        theirs = moves / (seconds - setting_up)
        print(f"TDL2048 {network:22}{theirs:12,.0f}  ({theirs / ours:.2f} times ours)")


if __name__ == "__main__":
    main()
