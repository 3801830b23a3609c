"""How well the Tetris champion plays: python -m benchmarks.tetris_strength TRIAL [--games N].

Times are CPU time. Each trial prints as it goes.
"""

from collections.abc import Callable, Iterator, Sequence
from time import process_time

import click
import numpy as np

from ai.agent import Decision
from ai.player import Player
from ai.tetris.champion import Champion, shipped_weights
from ai.tetris.fitness import ragged_rows
from ai.tetris.kernels.survival_features import rater_of
from ai.tetris.kernels.survival_game import play_game
from ai.tetris.textbook import TetrisTurn
from benchmarks.intervals import mean_of
from games.match import Match, Mover, advance, opening
from games.tetris import GAME
from games.tetris.state import HOLD, TetrisState

RULES = GAME.rules
FIRST_SEED = 1_000_000
"""Training draws its seeds from 2^52 up."""
RESEARCH_HEIGHT = 10
REPLAYED_PIECES = 2000
QUICK_DIG = 100


def is_milestone(played: int, games: int) -> bool:
    return played == games or played % max(1, games // 10) == 0


def replay_in_the_rules(seed: int, record: Sequence[int], champion: Champion) -> None:
    """Holds the kernel's own game to the one that the agent plays through the rules."""
    start = opening(RULES, seed, rules="research", height=RESEARCH_HEIGHT)
    match, player = Match.begin(RULES, start, seed), Player(RULES, champion, 0)
    for index in record:
        action = player.move(match.state).action
        if action != RULES.actions(match.state)[index]:
            raise click.ClickException(
                f"the kernel and the rules part at piece {match.state.moves}, seed {seed}"
            )
        match = match.play(action, Mover("champion"))


def survive(games: int, champion: Champion) -> None:
    rater = rater_of(shipped_weights()["research"], RESEARCH_HEIGHT)
    followed = champion.drops_followed
    for seed in (FIRST_SEED, FIRST_SEED + 1):
        sample = play_game(rater, followed, seed, goal=REPLAYED_PIECES, recorded=REPLAYED_PIECES)
        replay_in_the_rules(seed, sample.record.tolist(), champion)
    lines, pieces, began = [], 0, process_time()
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        game = play_game(rater, followed, seed)
        lines.append(game.lines)
        pieces += game.pieces
        if is_milestone(len(lines), games):
            milliseconds = (process_time() - began) / pieces * 1000
            click.echo(f"{len(lines)} games: {mean_of(lines)} lines, {milliseconds:.4f} ms a piece")


class TimedChampion(Champion):
    seconds = 0.0

    def decide(self, turn: TetrisTurn) -> Decision:
        began = process_time()
        decision = super().decide(turn)
        self.seconds += process_time() - began
        return decision


def placements(champion: Champion, state: TetrisState, seed: int) -> Iterator[TetrisState]:
    """The state after each piece, played through the rules until the game ends."""
    player = Player(RULES, champion, 0)
    while not RULES.outcome(state):
        action = player.move(state).action
        state = advance(RULES, state, action, seed)
        if action != HOLD:
            yield state


def marathon(games: int) -> None:
    champion, scores, wins, pieces = TimedChampion(), [], 0, 0
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        states = list(placements(champion, opening(RULES, seed), seed))
        scores.append(states[-1].score)
        wins += RULES.outcome(states[-1]) == "win"
        pieces += len(states)
        if is_milestone(len(scores), games):
            click.echo(
                f"{wins} of {len(scores)} finished: {mean_of(scores)} points "
                f"({min(scores):,} to {max(scores):,}), {champion.seconds / pieces * 1000:.2f} ms a piece"
            )


def endless(pieces: int) -> None:
    highest = 0
    for placed, state in enumerate(placements(Champion(), opening(RULES, FIRST_SEED, goal=0), FIRST_SEED), 1):
        highest = max(highest, len(state.rows))
        if is_milestone(placed, pieces):
            click.echo(f"alive after {placed:,} pieces: {state.lines:,} lines, highest stack {highest}")
        if placed == pieces:
            return
    click.echo(f"topped out after {placed:,} pieces")


def dig_out(games: int) -> None:
    """Digging out is clearing every row of the first stack before the marathon ends."""
    needed, lost = [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        rows = ragged_rows(np.random.default_rng(seed), 12)
        start = RULES.parse(RULES.position(opening(RULES, seed)) | {"rows": rows})
        for placed, state in enumerate(placements(Champion(), start, seed), 1):
            lost += RULES.outcome(state) == "loss"
            if not any("#" in row for row in state.rows):
                needed.append(placed)
                break
    click.echo(
        f"dug out of {len(needed)} of {games} stacks and topped out on {lost}; it took "
        f"{mean_of(needed)} pieces, at most {max(needed)}, and "
        f"{sum(count <= QUICK_DIG for count in needed)} took {QUICK_DIG} or fewer"
    )


TRIALS: dict[str, tuple[int, Callable[[int], None]]] = {
    "one-piece": (5000, lambda games: survive(games, Champion(depth=1))),
    "searched": (100, lambda games: survive(games, Champion())),
    "marathon": (200, marathon),
    "endless": (100_000, endless),
    "dig-out": (100, dig_out),
}


@click.command(help=__doc__)
@click.argument("trial", type=click.Choice(list(TRIALS)))
@click.option("--games", type=click.IntRange(1), help="Games to play; for endless, pieces.")
def main(trial: str, games: int | None) -> None:
    usual, run = TRIALS[trial]
    run(games or usual)


if __name__ == "__main__":
    main()
