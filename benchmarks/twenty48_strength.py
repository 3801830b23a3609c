"""Scores, largest tiles and CPU time a move of a 2048 agent. It prints the totals after every game."""

from pathlib import Path
from statistics import fmean, median, stdev
from time import process_time

import click
from scipy.stats import binomtest, t

from ai.player import Player, agent_seed
from ai.spec import choose
from games.match import Match, opening
from games.replay import write_replay
from games.twenty48 import GAME, largest_tile

TILES = (2048, 4096, 8192, 16384, 32768, 65536)


def summary(scores: list[int], tiles: list[int]) -> str:
    games = len(scores)
    margin = t.ppf(0.975, games - 1) * stdev(scores) / games**0.5 if games > 1 else float("inf")
    parts = [f"{games} games: mean {fmean(scores):,.0f} ± {margin:,.0f}, median {median(scores):,.0f}"]
    for tile in TILES:
        reached = sum(largest >= tile for largest in tiles)
        low, high = binomtest(reached, games).proportion_ci(method="wilson")
        parts.append(f"{tile} {reached / games:.0%} ({low:.0%}-{high:.0%})")
    return "; ".join(parts)


@click.command()
@click.argument("spec", default="champion")
@click.option("--games", default=100)
@click.option("--seed", default=1000, help="The first game's seed.")
@click.option("--best", type=click.Path(path_type=Path), help="Where to write the best game's replay.")
def main(spec: str, games: int, seed: int, best: Path | None) -> None:
    choice, rules = choose("2048", spec, allow_files=True), GAME.rules
    scores: list[int] = []
    tiles: list[int] = []
    moves, seconds = 0, 0.0
    for game_seed in range(seed, seed + games):
        player = Player(rules, choice.create(), agent_seed(game_seed))
        match = Match(rules, opening(rules, game_seed), game_seed)
        began = process_time()
        while not rules.outcome(match.state):
            match.play(player.move(match.state).action, spec)
        seconds += process_time() - began
        moves += match.state.moves
        if best and match.state.score > max(scores, default=0):
            best.write_bytes(write_replay(match))
        scores.append(match.state.score)
        tiles.append(largest_tile(match.state.board))
        pace = f"{1000 * seconds / moves:.3f} ms a move, rules included"
        print(f"seed {game_seed}: {scores[-1]:,} | {summary(scores, tiles)}; {pace}", flush=True)


if __name__ == "__main__":
    main()
