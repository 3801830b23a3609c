"""A move in Pac-Man is judged by the chance of not being caught soon."""

from collections.abc import Sequence
from math import sqrt

from ai.insight import InsightJson, Shape
from ai.pacman.shapes import cell_after
from ai.review.scale import FittedScale, Option
from games.grid import neighbour
from games.pacman.state import Action, State

MOVES = 30


class Survival(FittedScale[State]):
    game = "pacman"
    title = f"Chance of surviving {MOVES} moves"

    def variant(self, state: State) -> str:
        return "arcade" if state.rules == "arcade" else state.ghost_policy

    def features(self, state: State, options: Sequence[Option], insight: InsightJson) -> list[list[float]]:
        hunters = [ghost.at for ghost in state.ghosts if not (ghost.scared or ghost.eyes or ghost.waiting)]
        risky = sum(option.risk for option in options) / len(options)
        rows = []
        for option in options:
            cell = cell_after(state, option.action)
            nearness = [1 / (1 + state.distance(cell, hunter) / 4) for hunter in hunters]
            nearest = max(nearness, default=0)
            rows.append([1, risky, nearest, sum(nearness) - nearest, sqrt(option.risk)])
        return rows

    def shapes(self, state: State, action: Action, tone: str) -> list[Shape]:
        cell: Shape = {"kind": "cell", "at": cell_after(state, action), "tone": tone}
        if action == "stop":
            return [cell]
        return [
            cell,
            {"kind": "arrow", "from": state.pacman, "to": neighbour(state.pacman, action), "tone": tone},
        ]

    def can_play(self, action: Action) -> bool:
        return action != "stop"
