"""Playouts a second of `fast-mcts` and of OpenSpiel's MCTSBot, and the champion's nodes, in CPU time."""

from random import Random
from statistics import median
from time import process_time

from ai.player import Player
from ai.ultimate.champion import Champion
from ai.ultimate.fast_mcts import FastMcts
from benchmarks.ultimate_openspiel import Mirror, mcts_bot
from games.ultimate import GAME, UltimateState

POSITIONS = 15
"""After 1, 2, 3... random moves. Playouts are at their longest here, and no search ends early in a proof."""
BOT_SIMULATIONS = 10_000


def measure(state: UltimateState, mirror: Mirror, seed: int) -> dict[str, float]:
    fast = FastMcts()
    search, champion = Player(GAME.rules, fast, seed), Player(GAME.rules, Champion(), seed)
    bot = mcts_bot(BOT_SIMULATIONS, seed)

    began = process_time()
    search.move(state)
    ours = fast.search.playouts / (process_time() - began)
    began = process_time()
    theirs = bot.mcts_search(mirror.state).explore_count / (process_time() - began)
    began = process_time()
    champion.move(state)
    seconds = process_time() - began
    return {
        "fast-mcts, playouts a second": ours,
        "MCTSBot, simulations a second": theirs,
        "fast-mcts over MCTSBot": ours / theirs,
        "champion, nodes a second": Champion.nodes / seconds,
        "champion, ms a move": 1000 * seconds,
    }


def main() -> None:
    rng, mirror = Random(0), Mirror()
    state, rows = GAME.rules.start(rng), []
    for seed in range(POSITIONS):
        action = rng.choice(GAME.rules.actions(state))
        mirror.follow(state, action)
        state = GAME.rules.step(state, action, rng)
        rows.append(measure(state, mirror, seed))
    print(f"Median and range over {POSITIONS} opening positions, at default budgets")
    for name in rows[0]:
        values = [row[name] for row in rows]
        print(f"{name:32}{median(values):>14,.1f}  ({min(values):,.1f} to {max(values):,.1f})")


if __name__ == "__main__":
    main()
