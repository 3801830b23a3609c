"""Plays the experiments behind three projects' published results with our agents, and prints one table.

    PENTACADE_BERKELEY=FOLDER python -m benchmarks.published [PART]... [--resume]

FOLDER holds UC Berkeley's mazes, which may not be shipped here, as `layouts/*.lay`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import click

from ai.arena.command_line import command_line_plan
from ai.arena.comparison import Sample, compare
from ai.arena.estimates import CONFIDENCE, estimate_mean, estimate_rate
from ai.arena.executor import LocalExecutor, core_count
from ai.arena.results import Results
from ai.arena.rows import Row
from ai.arena.run import play_and_save
from ai.arena.terminal import follow
from ai.arena.wording import p_value, rate_with_interval
from ai.folders import cache_folder
from benchmarks.berkeley import berkeley_maze, berkeley_mazes
from benchmarks.intervals import mean_of

# Far from any seed that an agent was tuned on.
FIRST_SEED = 7_000_001
FIRST_2048_SEED = 8_000_001
BASELINES = ("mcts", "minimax", "alphabeta", "expectimax")
PUBLISHED_WINS = {"smallClassic": 0.87, "mediumClassic": 0.80}
PUBLISHED_LINES = 900
GAMES = {"headline": 100, "other mazes": 10, "tetris": 60, "lookahead": 15, "2048": 30}
BASELINE_GAMES = {"smallClassic": 100, "mediumClassic": 40}


class Line(NamedTuple):
    experiment: str
    agent: str
    games: int
    measured: str
    published: str = ""
    finding: str = ""


class Bench(NamedTuple):
    resume: bool
    jobs: int

    def play(
        self, name: str, game: str, agents: Sequence[str], games: int, seed: int = FIRST_SEED, **settings: str
    ) -> list[list[Row]]:
        path = cache_folder() / "published" / f"{name}.json"
        results = Results(command_line_plan(game, agents, None, settings, None, games, seed=seed))
        if self.resume and path.exists():
            results.resume(path)
        follow(play_and_save(results, LocalExecutor(self.jobs), path), results)
        if results.finished < results.total:
            raise click.ClickException("stopped; add --resume to carry on")
        return results.rows()


def classic_mazes(bench: Bench) -> Iterator[Line]:
    for maze, published in PUBLISHED_WINS.items():
        layout = str(berkeley_maze(maze))
        reflex = bench.play(maze, "pacman", ["reflex-mcts"], GAMES["headline"], layout=layout)
        baselines = bench.play(f"{maze}-baselines", "pacman", BASELINES, BASELINE_GAMES[maze], layout=layout)
        played = dict(zip(("reflex-mcts", *BASELINES), reflex + baselines, strict=True))
        gaps = {
            name: _gaps_to("reflex-mcts", played, value)
            for name, value in (("wins", _won), ("score", _score))
        }
        for agent, rows in played.items():
            if agent == "reflex-mcts":
                reached = published <= estimate_rate(sum(map(_won, rows)), len(rows))["high"]
                claim, finding = f"about {published:.0%} wins", f"{_met(reached)}; {_losses(rows)}"
            else:
                claim = "at most 26% wins"
                finding = "; ".join(f"{name} {found[agent]}" for name, found in gaps.items())
            yield Line(f"Pac-Man, {maze}", agent, len(rows), _wins_and_score(rows), claim, finding)


def other_mazes(bench: Bench) -> Iterator[Line]:
    for maze, layout in berkeley_mazes().items():
        if maze not in PUBLISHED_WINS:
            (rows,) = bench.play(maze, "pacman", ["reflex-mcts"], GAMES["other mazes"], layout=str(layout))
            yield Line(f"Pac-Man, {maze}", "reflex-mcts", len(rows), _wins_and_score(rows), "", _losses(rows))


def tetris(bench: Bench) -> Iterator[Line]:
    (tall,) = bench.play("tetris-20", "tetris", ["greedy"], GAMES["tetris"], rules="research", height="20")
    reached = estimate_mean([row.stats["lines"] for row in tall])["mean"] >= PUBLISHED_LINES
    claim = f"about {PUBLISHED_LINES} lines"
    yield Line("Tetris, research, height 20", "greedy", len(tall), _lines(tall), claim, _met(reached))

    agents = ["greedy", "lookahead"]
    greedy, lookahead = bench.play(
        "tetris-10", "tetris", agents, GAMES["lookahead"], rules="research", height="10"
    )
    gap = _gaps_to("lookahead", {"greedy": greedy, "lookahead": lookahead}, lambda row: row.stats["lines"])
    yield Line("Tetris, research, height 10", "lookahead", len(lookahead), _lines(lookahead))
    yield Line(
        "Tetris, research, height 10", "greedy", len(greedy), _lines(greedy), "", f"lines {gap['greedy']}"
    )


def twenty48(bench: Bench) -> Iterator[Line]:
    (rows,) = bench.play("2048", "2048", ["minimax:depth=3"], GAMES["2048"], FIRST_2048_SEED)
    hits = {tile: sum(row.stats["max_tile"] >= tile for row in rows) for tile in (2048, 4096)}
    measured = ", ".join(
        f"{tile} in {rate_with_interval(estimate_rate(hits[tile], len(rows)))}" for tile in hits
    )
    finding = f"2048 in half of the games: {_met(2 * hits[2048] >= len(rows))}; 4096 in {hits[4096]} games"
    yield Line("2048, six layers", "minimax", len(rows), measured, "best tile 4096", finding)


def _gaps_to(leader: str, played: dict[str, list[Row]], value: Callable[[Row], float]) -> dict[str, str]:
    """How each other agent stands to `leader`, by Tukey's test over all of them."""
    samples = [
        Sample(agent, [row.seed for row in rows], [*map(value, rows)]) for agent, rows in played.items()
    ]
    gaps = {}
    for pair in compare(samples)["pairs"]:
        if leader in (pair["a"], pair["b"]):
            other, side = (pair["b"], "below") if pair["a"] == leader else (pair["a"], "above")
            evidence = f" (Tukey {p_value(pair['tukey']['p'])})" if pair["tukey"] else ""
            differs = pair["tukey"]["p"] < 1 - CONFIDENCE if pair["tukey"] else pair["differs"]
            gaps[other] = f"{side if differs else 'not distinct from'} `{leader}`{evidence}"
    return gaps


def _won(row: Row) -> int:
    return int(row.outcome == "win")


def _score(row: Row) -> float:
    return row.score


def _met(reached: bool) -> str:
    return "reached" if reached else "**not reached**"


def _wins_and_score(rows: list[Row]) -> str:
    wins = rate_with_interval(estimate_rate(sum(map(_won, rows)), len(rows)))
    return f"{wins} wins, score {mean_of([row.score for row in rows])}"


def _lines(rows: list[Row]) -> str:
    return f"{mean_of([row.stats['lines'] for row in rows])} lines"


def _losses(rows: list[Row]) -> str:
    lost = [row for row in rows if not _won(row)]
    if not lost:
        return "no losses"
    names = {"loss": "caught", "cutoff": "stalled"}
    counts = Counter(names.get(row.outcome, row.outcome) for row in lost)
    moves = estimate_mean([row.moves for row in lost])["median"]
    causes = ", ".join(f"{name} in {count}" for name, count in counts.items())
    return f"{causes}, at a median of move {moves:.0f}"


PARTS = {"classics": classic_mazes, "mazes": other_mazes, "tetris": tetris, "2048": twenty48}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--resume", is_flag=True, help="Keep the games that an earlier run finished.")
@click.option("--jobs", type=click.IntRange(1), default=core_count, help="Games played at once.")
def main(parts: tuple[str, ...], resume: bool, jobs: int) -> None:
    click.echo("| Experiment | Agent | Games | Measured (95% interval) | Published | Finding |")
    click.echo("|---|---|---|---|---|---|")
    for part in parts or PARTS:
        for line in PARTS[part](Bench(resume, jobs)):
            click.echo(f"| {' | '.join(map(str, line._replace(agent=f'`{line.agent}`')))} |")


if __name__ == "__main__":
    main()
