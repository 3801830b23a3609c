"""The Tetris move generators' counts and speeds, in CPU time."""

import os
import subprocess
from pathlib import Path
from time import process_time

import click

from games.tetris.board import clear_rows, mask_of
from games.tetris.position import STANDARD_HEIGHT
from games.tetris.reach import Reach
from games.tetris.state import entry_pose

LEAVES = {"IIIIII": 33_325_345, "IOLJSZ": 67_002_200}
PLAIN_DEPTH = 3
PEER_RUNS = 3


def plain_perft(queue: str, board: int = 0) -> int:
    reach = Reach(board, queue[0], entry_pose("guideline", board, queue[0], STANDARD_HEIGHT))
    landings = {cells for cells, _ in reach.routes()}
    if len(queue) == 1:
        return len(landings)
    return sum(plain_perft(queue[1:], clear_rows(board | mask_of(cells))[0]) for cells in landings)


def peer_speed(program: Path, queue: str) -> float:
    began = os.times().children_user
    for _ in range(PEER_RUNS):
        report = subprocess.run(
            [program.absolute(), queue], capture_output=True, text=True, check=True
        ).stdout
        if f"Nodes: {LEAVES[queue]} " not in report:
            raise click.ClickException(f"the peer disagrees on {queue}: {report}")
    return PEER_RUNS * LEAVES[queue] / (os.times().children_user - began)


@click.command(help=__doc__)
@click.option(
    "--cobra",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The bench program of Kixenon/cobra-movegen, to compare with (not on Windows).",
)
def main(cobra: Path | None) -> None:
    from ai.tetris.kernels.perft import perft  # Not above: the rules' tests use `plain_perft` without Numba.

    perft("I")
    for queue, expected in LEAVES.items():
        began = process_time()
        if (leaves := perft(queue)) != expected:
            raise click.ClickException(f"{queue} gave {leaves:,} leaves, not {expected:,}")
        speed = leaves / (process_time() - began)
        began = process_time()
        plain = plain_perft(queue[:PLAIN_DEPTH]) / (process_time() - began)
        click.echo(
            f"{queue}: {leaves:,} leaves, {speed / 1e6:.1f}M a second, {speed / plain:,.0f} × plain Python"
        )
        if cobra:
            peer = peer_speed(cobra, queue)
            click.echo(f"  cobra-movegen: {peer / 1e6:.0f}M a second; ours is {speed / peer:.2f} of that")


if __name__ == "__main__":
    main()
