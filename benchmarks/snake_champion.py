"""How Snake's champion plays: filling a board, every shape of board, and taking over a tangled snake.

    python -m benchmarks.snake_champion [fill] [shapes] [takeover]

Games run inside the kernel, with the apples of the match of that seed. A sample of each row is replayed
through the rules. Times are CPU time.
"""

from collections.abc import Iterable, Iterator

import click

from benchmarks.intervals import mean_of, wins_of
from benchmarks.snake_games import FIRST_SEED, RULES, champion_game, tangled_position
from games.match import opening
from games.snake.state import MAX_SIDE, MIN_SIDE, SnakeState

FILL_GAMES = {10: 10_000, 20: 400, 30: 300}
SMALL_SIDES = range(MIN_SIDE, 14)
SMALL_GAMES = 100
LARGE_BOARDS = [
    (21, 21),
    (30, 31),
    (30, 60),
    (4, 60),
    (60, 4),
    (5, 59),
    (60, 5),
    (59, 59),
    (MAX_SIDE, MAX_SIDE),
]
TAKEOVER_GAMES = {(10, 10): 500, (20, 20): 500, (11, 11): 500, (20, 19): 200, (19, 19): 200, (30, 30): 40}
REPLAYED = 2

Start = tuple[SnakeState, int]


def openings(width: int, height: int, games: int, start_length: int = 3) -> Iterator[Start]:
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        yield opening(RULES, seed, width=width, height=height, start_length=start_length), seed


def takeovers(width: int, height: int, games: int) -> Iterator[Start]:
    """Lengths are spread evenly from a tenth of the board to half of it."""
    for game in range(games):
        length = round(width * height * (0.1 + 0.4 * (game + 1) / games))
        yield tangled_position(width, height, length, FIRST_SEED + game), FIRST_SEED + game


def report(name: str, starts: Iterable[Start]) -> None:
    results = [champion_game(*start, replay=number < REPLAYED) for number, start in enumerate(starts)]
    wins, moves = sum(result.won for result in results), [result.moves for result in results]
    microseconds = sum(result.seconds for result in results) / sum(moves) * 1e6
    won = wins_of(wins, len(results), decimals=2)
    click.echo(f"| {name} | {won} | {mean_of(moves)} | {max(moves):,} | {microseconds:.2f} |")


def fill() -> None:
    for side, games in FILL_GAMES.items():
        report(f"{side}x{side}, from length 1", openings(side, side, games, start_length=1))


def shapes() -> None:
    small = (
        start
        for width in SMALL_SIDES
        for height in SMALL_SIDES
        for start in openings(width, height, SMALL_GAMES)
    )
    report(f"every board up to {SMALL_SIDES[-1]}x{SMALL_SIDES[-1]}", small)
    for width, height in LARGE_BOARDS:
        report(f"{width}x{height}", openings(width, height, max(1, 2000 // (width * height))))


def takeover() -> None:
    for (width, height), games in TAKEOVER_GAMES.items():
        report(f"{width}x{height}, taken over", takeovers(width, height, games))


PARTS = {"fill": fill, "shapes": shapes, "takeover": takeover}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    champion_game(*next(openings(MIN_SIDE, MIN_SIDE, 1)), replay=True)  # Compiles.
    click.echo(
        "| Board | Wins (95% interval) | Mean moves | Most moves | µs a move |\n|---|---:|---:|---:|---:|"
    )
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
