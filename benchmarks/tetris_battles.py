"""The champion against the bot in an agent file, at equal pieces a second and equal CPU time a piece.

The bot's time is what its processes really use, so a busy machine does not cheat it. Before each battle the
champion's width is set so that its own mean follows the bot's. Each seed is played from both seats.
"""

from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from time import thread_time

import click
import psutil

from ai.player import Player, agent_seed
from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault
from ai.runtime.seat import Seat, open_seat
from ai.runtime.snapshot import Snapshots
from ai.tetris_versus.champion import Champion
from benchmarks.intervals import wins_of
from games.match import Match, Mover, opening
from games.tetris_versus import GAME

RULES = GAME.rules
FIRST_WIDTH, MAX_WIDTH = 100, 2000


class Usage:
    """One side's totals."""

    def __init__(self) -> None:
        self.seconds, self.pieces, self.attack = 0.0, 0, 0

    @property
    def ms(self) -> float:
        return 1000 * self.seconds / self.pieces

    def __str__(self) -> str:
        return f"{self.ms:.1f} CPU ms and {self.attack / self.pieces:.2f} rows of attack a piece"


class BotClock:
    """The CPU time of the processes that start after this is made."""

    def __init__(self) -> None:
        self._others = set(psutil.Process().children(recursive=True))
        self._seconds: dict[psutil.Process, float] = {}

    def read(self) -> float:
        for process in list(self._seconds) or set(psutil.Process().children(recursive=True)) - self._others:
            with suppress(psutil.NoSuchProcess):
                self._seconds[process] = sum(process.cpu_times()[:2])
        return sum(self._seconds.values())


def play_battle(bot: Seat, champion: Champion, seed: int, seat: int, ours: Usage, theirs: Usage) -> str:
    """Returns how it ended for the champion, which sits in `seat`."""
    match, clock = Match.begin(RULES, opening(RULES, seed), seed), BotClock()
    player, result, bot_seconds = Player(RULES, champion, agent_seed(seed, seat)), "", 0.0
    bot.begin(agent_seed(seed, 1 - seat))
    try:
        # Listing the moves here caches them, so the champion is charged only for its own work.
        while RULES.actions(state := match.state):
            if RULES.mover(state) == seat:
                began = thread_time()
                action = player.move(state).action
                ours.seconds += thread_time() - began
            else:
                action, bot_seconds = bot.move(state).action, clock.read()
            match = match.play(action, Mover("benchmark"))
    except AgentFault as failed:
        result = f"won by the bot's fault: {failed.fault.kind}"
    theirs.seconds += bot_seconds
    bot.close()
    for usage, side in ((ours, match.state.sides[seat]), (theirs, match.state.sides[1 - seat])):
        usage.pieces, usage.attack = usage.pieces + side.pieces, usage.attack + side.attack
    return result or {RULES.seats[seat]: "won", None: "drawn"}.get(RULES.winner(match.state), "lost")


@click.command(help=__doc__)
@click.argument("agent_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--battles", type=click.IntRange(1), default=200)
@click.option(
    "--share", type=click.FloatRange(0.01, 10), default=1.0, help="The champion's time over the bot's."
)
@click.option("--seed", type=click.IntRange(1, 2**30), default=1000, help="The first pair's seed.")
def main(agent_file: Path, battles: int, share: float, seed: int) -> None:
    with closing(Snapshots()) as snapshots:
        entrant = snapshots.take(Entrant.on_disk(agent_file.stem, agent_file, trusted=True))
        with closing(open_seat(RULES, entrant)) as bot:
            bot.begin(0)  # This starts the arcade's own launcher, whose time is not the bot's.
            bot.close()
            ours, theirs, results, width, granted = Usage(), Usage(), Counter[str](), FIRST_WIDTH, 0
            for number in range(battles):
                champion, before = Champion(width=width), ours.pieces
                results[play_battle(bot, champion, seed + number // 2, number % 2, ours, theirs)] += 1
                granted += width * (ours.pieces - before)
                width = min(max(round(granted / ours.pieces * share * theirs.ms / ours.ms), 1), MAX_WIDTH)
                if (number + 1) % 10 == 0 or number + 1 == battles:
                    wins = sum(count for result, count in results.items() if result.startswith("won"))
                    click.echo(
                        f"Won {wins_of(wins, number + 1)}, {dict(results)}, in {ours.pieces:,} pieces a side"
                    )
                    click.echo(f"  champion: {ours}, at width {width}; bot: {theirs}")


if __name__ == "__main__":
    main()
