"""How Pac-Man's champion plays, through the plain rules, on seeds from 1. Times are CPU time.

    python -m benchmarks.pacman_strength [--games N] [--only TEXT] [classroom] [arcade] [others]

PENTACADE_BERKELEY names a folder whose layouts/ holds Berkeley's mazes. `others` needs them only in part.
"""

from collections.abc import Iterator
from random import Random
from statistics import median
from time import process_time

import click

from ai.pacman.champion import Champion
from ai.player import play_match
from benchmarks.berkeley import berkeley_maze
from benchmarks.intervals import mean_of, wins_of
from games.pacman.rules import PacmanRules
from games.pacman.state import State

RULES = PacmanRules()
POLICIES = ("random", "directional")
USUAL_GAMES = {"classroom": 200, "arcade": 30, "others": 10}


def berkeley(name: str, policy: str) -> tuple[str, State]:
    path = berkeley_maze(f"{name}Classic")
    return f"{path.stem}, {policy}", RULES.start_from_file(path.read_bytes(), Random(0), ghost_policy=policy)


def starts(part: str) -> Iterator[tuple[str, State]]:
    if part == "classroom":
        yield from (berkeley(name, policy) for name in ("small", "medium", "original") for policy in POLICIES)
        yield berkeley("contest", "directional")
    elif part == "arcade":
        yield "arcade rules", RULES.start(Random(0), rules="arcade")
    else:
        for policy in POLICIES:
            for layout in ("small", "medium", "large", "arcade"):
                yield f"{layout}, {policy}", RULES.start(Random(0), layout=layout, ghost_policy=policy)
        for policy in POLICIES:
            yield from (berkeley(name, policy) for name in ("capsule", "open", "power", "tricky"))


def report(name: str, start: State, games: int) -> None:
    began = process_time()
    ends = [play_match(RULES, Champion(), seed=seed, start=start).state for seed in range(1, games + 1)]
    milliseconds = (process_time() - began) * 1000 / sum(end.moves for end in ends)
    outcomes = [RULES.outcome(end) for end in ends]
    if start.rules == "arcade":
        levels = [RULES.stats(end)["levels_cleared"] for end in ends]
        name += f" (levels cleared: median {median(levels):g}, fewest {min(levels)})"
    click.echo(
        f"| {name} | {wins_of(outcomes.count('win'), games)} | {mean_of([end.score for end in ends])} "
        f"| {outcomes.count(None)} | {milliseconds:.2f} |"
    )


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(USUAL_GAMES)))
@click.option("--games", type=click.IntRange(min=2), help="For each row.")
@click.option("--only", default="", help="Plays only the rows whose names contain this.")
def main(parts: tuple[str, ...], games: int | None, only: str) -> None:
    Champion().prepare()
    click.echo("| Maze and ghosts | Wins (95% interval) | Mean score | Cut off | ms a move |")
    click.echo("|---|---:|---:|---:|---:|")
    for part in parts or USUAL_GAMES:
        for name, start in starts(part):
            if only in name:
                report(name, start, games or USUAL_GAMES[part])


if __name__ == "__main__":
    main()
