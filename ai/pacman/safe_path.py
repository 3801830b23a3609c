"""A quick agent in plain Python that keeps a way of escape. It stands in while the champion compiles."""

from collections.abc import Iterator
from itertools import count
from math import inf
from statistics import fmean

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.pacman.shapes import cell_after, with_moves_drawn
from ai.parameters import param
from games.chance import MAX_SEED, Chance
from games.grid import Cell
from games.pacman.maze import distances
from games.pacman.state import Action, State
from games.rules import Rules

MAX_NODES_PER_ESCAPE = 150
IDLE_MOVES_PER_ROUND = 10
"""After each such wait without food it accepts an escape one round shorter, so that it never stalls."""


class SafePath(Agent):
    """Walks to the nearest pellet or scared ghost, but only by moves that leave it a way of escape.

    It draws a few futures of the ghosts' luck, and searches each for a long run on which it is not caught.
    If no move has one in every future, it takes the move that lasts longest on average.
    """

    game = "pacman"

    rounds: int = param(30, low=1, high=60, help="How long an escape must last")
    futures: int = param(8, low=1, high=100, help="Futures tried under classroom rules; arcade needs one")

    def decide(self, turn: Turn[State, Action]) -> Decision:
        state = turn.state
        rounds = max(self.rounds - state.idle_moves // IDLE_MOVES_PER_ROUND, 1)
        seeds = [turn.rng.randrange(MAX_SEED) for _ in range(1 if state.rules == "arcade" else self.futures)]
        steps = distances(state.board.exits, _targets(state))
        survived: dict[Action, float] = {}
        for way in sorted(
            turn.actions, key=lambda way: (steps.get(cell_after(state, way), inf), way == "stop")
        ):
            survived[way] = fmean(_escape(turn.rules, state, way, rounds, seed, count()) for seed in seeds)
            if survived[way] == rounds:
                break
        action = max(survived, key=survived.__getitem__)
        if not turn.explain:
            return Decision(action)

        if survived[action] < rounds:
            why = f"No move lasts {rounds} rounds in every future. This one lasts longest."
        elif len(survived) > 1:
            why = "The shortest way to food could be cut off, so it takes one that leaves an escape."
        else:
            why = f"Takes the shortest way to food, which leaves an escape of {rounds} rounds."
        candidates = [Candidate(way, lasts) for way, lasts in survived.items()]
        insight = Insight(
            candidates=candidates, unit="rounds survived", plan=[action], why=why, work={"depth": rounds}
        )
        return Decision(action, with_moves_drawn(state, action, insight))


def _targets(state: State) -> list[Cell]:
    """Returns the scared ghosts that he can catch in time, or else the food."""
    steps = distances(state.board.exits, [state.pacman])
    scared = {(round(ghost.at[0]), round(ghost.at[1])): ghost.scared for ghost in state.ghosts}
    prey = [cell for cell, fright in scared.items() if 0 < steps.get(cell, inf) < fright / 2]
    return prey or [*state.pellet_cells, *state.capsule_cells]


def _escape(
    rules: Rules[State, Action], state: State, action: Action, rounds: int, seed: int, nodes: Iterator[int]
) -> int:
    """Returns the most rounds, up to `rounds`, that a depth-first search survives after `action`.

    The run never waits or turns back, or it could dodge ghosts by knowing this future too well.
    """
    after = rules.step(state, action, Chance(seed, state.draws))
    if after.caught:
        return 0
    if rounds == 1 or after.cleared:
        return rounds
    longest = 0
    for way in after.board.onward[after.pacman, None if action == "stop" else after.heading]:
        if longest < rounds - 1 and next(nodes) < MAX_NODES_PER_ESCAPE:
            longest = max(longest, _escape(rules, after, way, rounds - 1, seed, nodes))
    return 1 + longest
