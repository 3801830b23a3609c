"""How often a stand-in loses a game in the 35 seconds for which it may have to play at normal speed.

    python -m benchmarks.stand_ins [GAME]... [--games N] [--seed FIRST]

The champion then takes over, and also plays the same starts alone. In Pac-Man a lost life counts as a loss.
"""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

import click
import numpy as np

from ai.agent import Agent
from ai.player import Player, agent_seed, play_match
from ai.registry import package_of
from ai.spec import choose
from ai.tetris.fitness import ragged_rows
from benchmarks.intervals import wins_of
from benchmarks.snake_games import champion_game, tangled_position
from games.match import advance, opening
from games.registry import rules

MOVES_IN_35_SECONDS = {"pacman": 263, "tetris": 88, "2048": 175, "snake": 875, "ultimate": 20}
"""Ultimate's are both sides' moves, against a person who takes three seconds over each."""
OPPONENT = "fast-mcts:playouts=200"
"""Stands for that person."""
CHAMPIONS = {"ultimate": "champion:nodes=50000"}
"""Cut down to save time."""
RESCUE_MOVES = 20
"""A mid-game position lies at least this far before the end of the game that it comes from."""


class Case(NamedTuple):
    game: str
    name: str
    start: Callable[[int], Any]


def agent(game: str, spec: str) -> Agent:
    return choose(game, spec).create()


def from_start(game: str, name: str, **settings: object) -> Case:
    return Case(game, f"{name}, start", partial(opening, rules(game), **settings))


def from_play(game: str, name: str, spec: str, max_moves: int, **settings: object) -> Case:
    """Returns a case that starts at a random point in the second half of another agent's game."""

    def start(seed: int) -> object:
        players = [agent(game, spec) for _ in rules(game).seats]
        first = opening(rules(game), seed, **settings)
        match = play_match(rules(game), *players, seed=seed, start=first, max_moves=max_moves)
        states = [state for state, _ in match.history()]
        end = next((index for index, state in enumerate(states) if is_lost(game, state)), len(states))
        last = max(end - RESCUE_MOVES, 0)
        return states[np.random.default_rng(seed).integers(last // 2, last + 1)]

    return Case(game, f"{name}, from `{spec}`", start)


def ragged_stack(seed: int, **settings: object) -> object:
    tetris = rules("tetris")
    rows = ragged_rows(np.random.default_rng(seed), 12)
    return tetris.parse(tetris.position(opening(tetris, seed, **settings)) | {"rows": rows})


def cases() -> Iterator[Case]:
    directional = {"ghost_policy": "directional"}
    for name, settings in ("arcade", {"rules": "arcade"}), ("classroom", {}), ("directional", directional):
        yield from_start("pacman", name, **settings)
        yield from_play("pacman", name, "expectimax:depth=1", 200, **settings)
    for name in "guideline", "research":
        yield from_start("tetris", name, rules=name)
        yield Case("tetris", f"{name}, ragged stack of height 12", partial(ragged_stack, rules=name))
    yield from_start("2048", "standard")
    yield from_play("2048", "standard", "expectimax:depth=1", 1000)
    yield from_play("2048", "standard", "champion:depth=1", 8000)
    yield from_start("snake", "20x20", width=20, height=20)
    for side, length in (20, 40), (20, 150), (10, 40):
        yield Case(
            "snake", f"{side}x{side}, tangle of {length}", partial(tangled_position, side, side, length)
        )
    yield from_start("ultimate", "standard")
    yield from_play("ultimate", "standard", "mcts:simulations=20", 81)


def is_lost(game: str, state: Any) -> bool:
    return bool(getattr(state, "caught", False)) or rules(game).outcome(state) == "loss"


def play(game: str, spec: str, state: Any, seed: int, moves: int) -> tuple[Any, float]:
    """Returns the state after this many moves, and the CPU seconds a move of the agent, in the first seat."""
    specs = (spec, OPPONENT)[: len(rules(game).seats)]
    seconds = []
    players = [Player(rules(game), agent(game, each), agent_seed(seed, n)) for n, each in enumerate(specs)]
    for _ in range(moves):
        if is_lost(game, state) or rules(game).outcome(state):
            break
        seat, began = rules(game).mover(state), process_time()
        state = advance(rules(game), state, players[seat].move(state).action, seed)
        seconds += [] if seat else [process_time() - began]
    return state, fmean(seconds or [0])


def champion_loses(game: str, state: Any, seed: int, moves: int) -> bool:
    """Returns whether the champion loses within this many moves. Snake and ultimate are played to the end."""
    if game == "snake" and rules(game).outcome(state) is None:
        return not champion_game(state, seed, replay=False).won
    return is_lost(
        game, play(game, CHAMPIONS.get(game, "champion"), state, seed, 81 if game == "ultimate" else moves)[0]
    )


def report(case: Case, seeds: range) -> None:
    game, moves = case.game, MOVES_IN_35_SECONDS[case.game]
    lost = lost_later = lost_alone = 0
    seconds = 0.0
    for seed in seeds:
        start = case.start(seed)
        lost_alone += champion_loses(game, start, seed, 2 * moves)
        handed_over, seconds_per_move = play(game, package_of(game).STAND_IN, start, seed, moves)
        seconds += seconds_per_move
        lost += is_lost(game, handed_over)
        lost_later += champion_loses(game, handed_over, seed, moves)
    click.echo(
        f"| {game} | {case.name} | {wins_of(lost, len(seeds), decimals=0)} | {lost_later} | {lost_alone} "
        f"| {seconds * 1000 / len(seeds):.2f} |"
    )


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(MOVES_IN_35_SECONDS)))
@click.option("--games", type=click.IntRange(min=2), default=50, help="For each row.")
@click.option("--seed", type=int, default=9_000_000, help="The first seed.")
def main(names: tuple[str, ...], games: int, seed: int) -> None:
    click.echo(
        "| Game | Position | Lost by the stand-in | With the champion next | Champion alone | ms a move |"
    )
    click.echo("|---|---|---:|---:|---:|---:|")
    for case in cases():
        if not names or case.game in names:
            report(case, range(seed, seed + games))


if __name__ == "__main__":
    main()
