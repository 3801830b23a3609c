"""Single moves a second of CPU time, in random play: the plain-Python rules beside the champion's kernel.

python -m benchmarks.pacman_speed
"""

from random import Random
from time import process_time
from typing import Any

import numpy as np

from ai.kernels.chance import Stream, new_stream, random_bits
from ai.kernels.compiler import kernel
from ai.kernels.intrinsics import copy_record
from ai.pacman.kernels.game import GAME, PLAYING, Stack, pack
from ai.pacman.kernels.moves import pick_way, play_round
from ai.pacman.kernels.tables import STAY, Tables, int64, tables_of
from games.pacman.rules import PacmanRules
from games.pacman.state import State

RULES = PacmanRules()
BOARDS: dict[str, dict[str, Any]] = {
    "classroom, small, random ghosts": {"layout": "small"},
    "classroom, large, random ghosts": {"layout": "large"},
    "classroom, large, directional ghosts": {"layout": "large", "ghost_policy": "directional"},
    "arcade": {"rules": "arcade"},
}
PYTHON_ROUNDS = 40_000
KERNEL_MOVES = 30_000_000


def python_speed(start: State) -> float:
    """A round that ends a life counts as one move, whoever had moved by then."""
    rng, state, moves = Random(1), start, 0
    began = process_time()
    for _ in range(PYTHON_ROUNDS):
        state = RULES.step(state, rng.choice(RULES.actions(state)), rng)
        if state.caught or state.cleared:
            state, moves = start, moves + 1
        else:
            moves += 1 + len(state.ghosts)
    return moves / (process_time() - began)


@kernel
def play_at_random(tables: Tables, stack: Stack, stream: Stream, wanted: int) -> int:
    game, moves = stack[1], 0
    copy_record(game, stack[0])
    while moves < wanted:
        dice = int64(random_bits(stream))
        way = pick_way(tables.places[game.pacman].exits | 1 << STAY, dice)
        moves += play_round(tables, game, way, dice >> 24)
        if game.status != PLAYING:
            copy_record(game, stack[0])
    return moves


def kernel_speed(start: State) -> float:
    tables, stack, stream = tables_of(start), np.zeros(2, GAME), new_stream(1)
    pack(start, stack)
    play_at_random(tables, stack, stream, 1)
    began = process_time()
    moves: int = play_at_random(tables, stack, stream, KERNEL_MOVES)
    return moves / (process_time() - began)


def main() -> None:
    print("| Rules and maze | Plain Python | Kernel |\n|---|---:|---:|")
    for name, settings in BOARDS.items():
        start = RULES.start(Random(0), **settings)
        print(f"| {name} | {python_speed(start):,.0f} | {kernel_speed(start):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
