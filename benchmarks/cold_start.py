"""Times the first AI move of a class that arrives together on a machine that has compiled nothing.

    python -m benchmarks.cold_start --rooms 40

It drives the server's agents as rooms do, without the sockets.
"""

import os
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

import click

from games.game import Game
from games.match import advance, opening
from games.registry import all_games, find_game
from server import runtime
from server.agents.catalogue import Catalogue
from server.agents.remote import RemoteAgent
from server.config import Config

MOVE_SECONDS = 0.15
"""About the pace of a game in the page."""


@click.command()
@click.option("--rooms", default=40, show_default=True)
@click.option("--game", help="The game of every room.  [default: each in turn]")
@click.option("--after", default=2.0, show_default=True, help="Seconds from the start until they arrive.")
@click.option("--takeover", is_flag=True, help="Play on until each champion has taken over.")
def main(rooms: int, game: str | None, after: float, takeover: bool) -> None:
    games = list(islice(cycle([find_game(game)] if game else all_games()), rooms))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["PENTACADE_CACHE"] = folder
        with closing(Catalogue(Config(Path(folder)))) as catalogue:
            runtime.sleep(after)
            times: list[tuple[str, float, float]] = []
            for seed, each in enumerate(games):
                runtime.spawn(play, catalogue, each, seed, takeover, times)
            while len(times) < rooms:
                runtime.sleep(0.1)
    for name in dict.fromkeys(each.name for each in games):
        _, firsts, lasts = zip(*(row for row in times if row[0] == name), strict=True)
        champion = f"; the champion took over by {max(lasts):.1f} s" if takeover else ""
        click.echo(f"{name}: first move in {median(firsts):.2f} s, at worst {max(firsts):.2f} s{champion}")


def play(
    catalogue: Catalogue, game: Game, seed: int, takeover: bool, times: list[tuple[str, float, float]]
) -> None:
    """Adds to `times` the seconds until a room's first move, and until its champion's."""
    rules, began = game.rules, monotonic()
    state = start = opening(rules, seed, **game.page_settings)
    with RemoteAgent(catalogue, catalogue.choose(game.name, "champion"), seed, stand_in=True) as agent:
        thought = agent.play(state, explain=True)
        first = monotonic() - began
        while takeover and thought.mover != "champion":
            state = advance(rules, state, rules.legal_action(state, thought.actions[0]), seed)
            state = start if rules.outcome(state) else state
            runtime.sleep(MOVE_SECONDS)
            thought = agent.play(state, explain=True)
    times.append((game.name, first, monotonic() - began))


if __name__ == "__main__":
    main()
