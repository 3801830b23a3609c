"""Measures the CPU time and the work of each of the champion's ever deeper looks on the analysis board."""

from statistics import median
from time import process_time

from ai.analysis.board import analysis_board_of
from ai.player import Player, play_match
from ai.spec import choose
from games.registry import all_games

SEEDS = range(3)
MOVES = 20


def main() -> None:
    for game in all_games():
        levels = analysis_board_of(game.name).levels
        if len(levels) == 1:
            continue
        rules, agents = game.rules, [choose(game.name, spec).create() for spec in levels]
        players = [agents[0]] * len(rules.seats)
        states = [play_match(rules, *players, seed=seed, max_moves=MOVES).state for seed in SEEDS]
        for spec, agent in zip(levels, agents, strict=True):
            player, seconds, nodes = Player(rules, agent, 0), [], []
            for state in (state for state in states if not rules.outcome(state)):
                began = process_time()
                insight = player.timed_move(state, explain=True).insight or {}
                seconds.append(process_time() - began)
                nodes.append(insight["work"].get("nodes", 0))
            work = f"{median(nodes):12,.0f} nodes {median(seconds):7.3f} s, at most {max(seconds):.3f}"
            print(f"{game.name:10} {spec:42} {work}", flush=True)


if __name__ == "__main__":
    main()
