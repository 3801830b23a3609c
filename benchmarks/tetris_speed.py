"""Tetris throughput in CPU time: the kernels, the plain-Python rules and the textbook agents."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import TypeVar

import click

from ai.player import play_match
from ai.tetris.champion import Champion, shipped_weights
from ai.tetris.kernels.marathon_features import weights_of
from ai.tetris.kernels.survival_features import rater_of
from ai.tetris.kernels.survival_game import play_game
from ai.tetris.planner import Planner
from ai.tetris.textbook import Dellacherie, Greedy, Lookahead
from games.match import opening
from games.replay import read_replay, write_replay
from games.tetris import GAME

T = TypeVar("T")
RULES = GAME.rules
RESEARCH_PIECES = 300


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = process_time()
    return work(), process_time() - began


def survival_kernel() -> None:
    rater = rater_of(shipped_weights()["research"], 10)
    play_game(rater, 0, seed=0, goal=1)
    games, seconds = timed(lambda: [play_game(rater, 0, seed) for seed in range(50)])
    rated = sum(game.placements_rated for game in games)
    click.echo(f"survival kernel: {rated / seconds / 1e6:.1f}M placements rated a second")


def guideline() -> None:
    match = play_match(RULES, Champion(), seed=1)
    planner = Planner(weights_of(shipped_weights()["guideline"]), Champion.depth, Champion.width)
    rated, seconds = 0, 0.0
    for state, _ in list(match.history())[:-1]:
        seconds += timed(partial(planner.search, state))[1]
        rated += planner.work()["nodes"]
    click.echo(f"beam search: {rated / seconds / 1e6:.1f}M placements generated and rated a second")
    _, seconds = timed(partial(read_replay, write_replay(match)))
    click.echo(f"rules: {seconds / len(match.actions) * 1e6:.0f} µs to check and play a champion's move")


def research_agents() -> None:
    start = opening(RULES, 1, rules="research")
    for agent in (Champion(), Dellacherie(), Greedy(), Lookahead()):
        name = type(agent).__name__
        match, seconds = timed(
            partial(play_match, RULES, agent, seed=1, start=start, max_moves=RESEARCH_PIECES)
        )
        click.echo(
            f"{name}, research rules: {seconds / len(match.actions) * 1000:.2f} ms a piece with the rules"
        )


if __name__ == "__main__":
    for benchmark in (survival_kernel, guideline, research_agents):
        benchmark()
