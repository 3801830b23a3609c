"""Scores, largest tiles and CPU time a move of a 2048 agent. It prints the totals after every game."""

from functools import partial
from multiprocessing import Pool
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

import click

from ai.agent import Decision, Turn
from ai.player import Player, agent_seed
from ai.spec import choose
from benchmarks.intervals import mean_of, wins_of
from games.match import Match, Mover, opening
from games.replay import write_replay
from games.twenty48 import GAME, largest_tile

TILES = (2048, 4096, 8192, 16384, 32768, 65536)


class Result(NamedTuple):
    seed: int
    score: int
    tile: int
    moves: int
    thinking_seconds: float
    replay: bytes


def play(spec: str, seed: int) -> Result:
    rules = GAME.rules
    player = Player(rules, choose("2048", spec, allow_files=True).create(), agent_seed(seed))
    match = Match.begin(rules, opening(rules, seed), seed)
    seconds = 0.0
    while not rules.outcome(match.state):
        turn = Turn(match.state, rules.actions(match.state), rules, player.rng, explain=False)
        began = process_time()
        decision = player.agent.decide(turn)
        seconds += process_time() - began
        match = match.play(decision.action if isinstance(decision, Decision) else decision, Mover(spec))
    end = match.state
    return Result(seed, end.score, largest_tile(end.board), end.moves, seconds, write_replay(match))


def summary(scores: list[int], tiles: list[int]) -> str:
    parts = [f"mean {mean_of(scores)}, median {median(scores):,.0f}"]
    parts += [f"{tile}: {wins_of(sum(top >= tile for top in tiles), len(tiles), 0)}" for tile in TILES]
    return "; ".join(parts)


@click.command()
@click.argument("spec", default="champion")
@click.option("--games", default=100)
@click.option("--seed", default=1000, help="The first game's seed.")
@click.option("--best", type=click.Path(path_type=Path), help="Where to write the best game's replay.")
@click.option("--jobs", default=1, help="How many games to play at once.")
def main(spec: str, games: int, seed: int, best: Path | None, jobs: int) -> None:
    scores: list[int] = []
    tiles: list[int] = []
    moves, seconds = 0, 0.0
    with Pool(jobs) as pool:
        for result in pool.imap(partial(play, spec), range(seed, seed + games)):
            if best and result.score > max(scores, default=0):
                best.write_bytes(result.replay)
            scores.append(result.score)
            tiles.append(result.tile)
            moves += result.moves
            seconds += result.thinking_seconds
            pace = f"{1000 * seconds / moves:.3f} ms a move"
            print(f"seed {result.seed}: {result.score:,} | {summary(scores, tiles)}; {pace}", flush=True)


if __name__ == "__main__":
    main()
