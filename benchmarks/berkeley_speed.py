"""Successors a second of the GameState that Berkeley's agents are given, beside the course's own.

python -m benchmarks.berkeley_speed FOLDER      # a copy of the course's multiagent project
"""

import sys
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import click

from ai.pacman.berkeley.pacman import GameState, game_state
from games.registry import rules

MAZES = {"smallClassic": 4, "mediumClassic": 4, "originalClassic": 2}
"""Each with the rounds to search."""


def expand(state: GameState, plies: int, agent: int = 0) -> int:
    """Returns the count of successors in the whole tree."""
    following = (agent + 1) % state.getNumAgents()
    actions = state.getLegalActions(agent) if plies else []
    return sum(1 + expand(state.generateSuccessor(agent, way), plies - 1, following) for way in actions)


def timed(state: GameState, rounds: int) -> tuple[int, float]:
    began = process_time()
    return expand(state, rounds * state.getNumAgents()), process_time() - began


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--repeats", default=5, show_default=True)
def main(folder: Path, repeats: int) -> None:
    sys.path.append(str(folder))
    course, layout = import_module("pacman"), import_module("layout")
    click.echo("| Maze | Successors | The course's, a second | Ours | Times as fast (range) |")
    click.echo("|---|---:|---:|---:|---:|")
    for name, rounds in MAZES.items():
        text = (folder / "layouts" / f"{name}.lay").read_text()
        ours, theirs = (
            game_state(rules("pacman").start_from_file(text.encode(), Random(0))),
            course.GameState(),
        )
        theirs.initialize(layout.Layout([line.strip() for line in text.splitlines()]), 4)
        pairs = []
        for _ in range(repeats):
            (count, slow), (same, quick) = timed(theirs, rounds), timed(ours, rounds)
            assert count == same, "the two engines made different trees"
            course.GameState.getAndResetExplored()
            pairs.append((slow, quick))
        ratios = [slow / quick for slow, quick in pairs]
        rates = " | ".join(f"{count / median(seconds):,.0f}" for seconds in zip(*pairs, strict=True))
        click.echo(
            f"| {name} | {count:,} | {rates} | {median(ratios):.1f} ({min(ratios):.1f}-{max(ratios):.1f}) |"
        )


if __name__ == "__main__":
    main()
