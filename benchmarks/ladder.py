"""How soon a ladder of quick agents settles, and how close its order is to a full round robin's.

    python -m benchmarks.ladder [--agents 40] [--games 40]

The agents play tic-tac-toe by rules of thumb, each with its own chance of a random move instead. The ladder
is a real server's. The round robins are played in this process, on the same openings.
"""

import argparse
import runpy
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import psutil
from scipy.stats import kendalltau, rankdata, spearmanr

from ai.arena.game import ArenaGame
from ai.arena.plan import Job, Slot
from ai.arena.ratings import rate
from ai.ladder.terms import conditions_of
from ai.runtime.entrant import Entrant
from ai.runtime.seat import LocalSeat
from benchmarks.server_rig import Served, serving

GAME = "tictactoe"
AGENT = """
from pentacade import Agent

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


class Student(Agent):
    game = "tictactoe"

    def decide(self, turn):
        cells, mine = turn.state.cells, turn.state.player

        def worth(cell):
            pairs = [[cells[other] for other in line if other != cell] for line in LINES if cell in line]
            return sum(1 + (first == second != "_") * (99 if first == mine else 9) for first, second in pairs)

        actions = turn.rng.sample(list(turn.actions), len(turn.actions))
        return max(actions, key=worth) if turn.rng.random() < {skill} else actions[0]
"""


def write_class(folder: Path, count: int) -> list[Path]:
    paths = [folder / f"student-{number:02}.py" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_text(AGENT.format(skill=number / (count - 1)))
    return paths


def round_robin(paths: Sequence[Path], games: int, first_seed: int) -> list[float]:
    """Returns each agent's rating after every pair has played so many games."""
    conditions = conditions_of(GAME)
    seats = [LocalSeat(conditions.rules, runpy.run_path(str(path))["Student"]) for path in paths]
    anyone = Entrant.built_in("student")
    played: list[tuple[int, int, float]] = []
    for first, second in combinations(range(len(paths)), 2):
        for _ in range(games):
            slot = Slot(first_seed + len(played) // 2, len(played) % 2)
            job = Job(conditions=conditions, slot=slot, agent=anyone, opponent=anyone, wants_replay=False)
            seated = [seats[second], seats[first]] if slot.seat else [seats[first], seats[second]]
            played.append((first, second, ArenaGame(job, [*seated]).play().row.score))
    return [rating.value for rating in rate(len(paths), played)]


def cpu_seconds(server: Served) -> float:
    """Returns what the server and all its workers have used, the ended ones among them."""
    seconds = 0.0
    for process in [server.process, *server.process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def closeness(values: Sequence[float], reference: Sequence[float]) -> str:
    places = fmean(abs(rankdata(values) - rankdata(reference)))
    rho, tau = spearmanr(values, reference).statistic, kendalltau(values, reference).statistic
    return f"Spearman {rho:.3f}, Kendall {tau:.3f}, {places:.1f} places apart on average"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=40)
    parser.add_argument("--games", type=int, default=40, help="for each pair of a round robin")
    options = parser.parse_args()
    with TemporaryDirectory() as agents, TemporaryDirectory() as data:
        paths = write_class(Path(agents), options.agents)
        began, cpu = time.monotonic(), 0.0
        with serving(data, "--agents", agents) as server:
            while True:
                time.sleep(2)
                cpu, table = max(cpu, cpu_seconds(server)), server.request(f"/app/ladders/{GAME}")
                own = [entry for entry in table["agents"] if not entry["yardstick"]]
                if table["settled"] and len(own) == len(paths):
                    break
        games = sum(entry["games"] for entry in table["agents"]) // 2
        print(f"Settled after {time.monotonic() - began:.0f} s, {cpu:.0f} CPU s and {games:,} games")

        values = [entry["value"] for entry in sorted(own, key=lambda entry: entry["agent"])]
        reference, second = (round_robin(paths, options.games, seed) for seed in (10**6, 2 * 10**6))
        print(f"Against a round robin of {len(paths) * (len(paths) - 1) // 2 * options.games:,} games:")
        print(f"  the ladder: {closeness(values, reference)}")
        print(f"  another such round robin: {closeness(second, reference)}")


if __name__ == "__main__":
    main()
