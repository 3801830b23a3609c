"""The champion against MCTSBot or `fast-mcts` at a set CPU time a move, over paired openings.

Budgets count work, so each side's is set anew for every game from the work and the time of its games so far.
"""

from collections import Counter
from collections.abc import Callable
from random import Random
from time import process_time
from typing import get_args

import click

from ai.arena.estimates import estimate_rate, mean_interval
from ai.player import Player
from ai.ultimate.champion import Champion
from ai.ultimate.fast_mcts import FastMcts
from benchmarks.ultimate_openspiel import Mirror, mcts_bot
from games.ultimate import GAME, RuleSet, UltimateState

RULES = GAME.rules
FIRST_GUESSES = {"champion": 5e6, "fast-mcts": 5e5, "mctsbot": 1e5}
"""Work a second, for a first pair of games that is not counted."""

Mover = Callable[[UltimateState], int]


class Side:
    def __init__(self, name: str, seconds_a_move: float) -> None:
        self.name, self._allowance = name, seconds_a_move
        self._rate = FIRST_GUESSES[name]
        self.reset_clock()

    def reset_clock(self) -> None:
        self._granted, self._seconds, self._moves = 0, 0.0, 0

    def new_game(self, mirror: Mirror, seed: int) -> Mover:
        budget = max(100, round(self._rate * self._allowance))
        choose = self._mover(budget, mirror, seed)

        def timed(state: UltimateState) -> int:
            began = process_time()
            action = choose(state)
            self._seconds += process_time() - began
            self._granted += budget
            self._moves += 1
            return action

        return timed

    def recalibrate(self) -> None:
        self._rate = self._granted / self._seconds

    def usage(self) -> str:
        ms, budget = 1000 * self._seconds / self._moves, self._granted / self._moves
        return f"{self.name} {ms:.1f} ms a move (budget {budget:,.0f})"

    def _mover(self, budget: int, mirror: Mirror, seed: int) -> Mover:
        if self.name == "mctsbot":
            bot = mcts_bot(budget, seed)
            return lambda state: mirror.ask(bot, state)
        agent = Champion(nodes=budget) if self.name == "champion" else FastMcts(playouts=budget)
        player = Player(RULES, agent, seed)
        return lambda state: int(player.move(state).action)


def play_game(sides: tuple[Side, Side], rules: str, seed: int) -> float:
    """X's score."""
    rng, mirror = Random(seed), Mirror()
    state, movers = RULES.start(rng, rules=rules), [side.new_game(mirror, seed) for side in sides]
    while actions := RULES.actions(state):
        opening = state.moves < GAME.opening_moves
        action = rng.choice(actions) if opening else movers[RULES.mover(state)](state)
        if rules == "standard":
            mirror.follow(state, action)
        state = RULES.step(state, action, rng)
    for side in sides:
        side.recalibrate()
    return {"X": 1.0, "O": 0.0, None: 0.5}[RULES.winner(state)]


def play_pair(ours: Side, theirs: Side, rules: str, seed: int) -> tuple[float, float]:
    return play_game((ours, theirs), rules, seed), 1 - play_game((theirs, ours), rules, seed)


def summary(results: list[tuple[float, float]]) -> str:
    """The score's interval is over pairs. That of the wins still says something after a clean sweep."""
    games, tally = 2 * len(results), Counter[float](score for pair in results for score in pair)
    score, low, high = mean_interval([sum(pair) / 2 for pair in results])
    wins = estimate_rate(tally[1], games)
    return (
        f"{games} games: +{tally[1]} ={tally[0.5]} -{tally[0]}, "
        f"score {score:.1%} ({max(0, low):.1%} to {min(1, high):.1%}), "
        f"wins {wins['rate']:.1%} ({wins['low']:.1%} to {wins['high']:.1%})"
    )


@click.command(help=__doc__)
@click.argument("opponent", type=click.Choice(["mctsbot", "fast-mcts"]))
@click.option("--pairs", type=click.IntRange(2), default=100, help="Openings, each played from both sides.")
@click.option(
    "--ms", type=click.FloatRange(1, 500), default=20.0, help="The champion's mean CPU time a move."
)
@click.option("--odds", type=click.FloatRange(1, 10), default=1.0, help="The opponent's time over that.")
@click.option("--rules", type=click.Choice(get_args(RuleSet)), default="standard")
@click.option("--seed", type=click.IntRange(1, 2**30), default=1000, help="The first opening's seed.")
def main(opponent: str, pairs: int, ms: float, odds: float, rules: str, seed: int) -> None:
    if opponent == "mctsbot" and rules != "standard":
        raise click.UsageError("OpenSpiel plays only the standard rules")
    ours, theirs = Side("champion", ms / 1000), Side(opponent, odds * ms / 1000)
    play_pair(ours, theirs, rules, 0)
    ours.reset_clock()
    theirs.reset_clock()

    results = []
    for number in range(1, pairs + 1):
        results.append(play_pair(ours, theirs, rules, seed + number - 1))
        if number % 10 == 0 or number == pairs:
            click.echo(f"{summary(results)}; {ours.usage()}, {theirs.usage()}")


if __name__ == "__main__":
    main()
