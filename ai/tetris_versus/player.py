"""The champion in a battle, and what it says about garbage."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ai.tetris import explain
from ai.tetris.beam_player import BeamPlayer
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.stack import Integers
from ai.tetris_versus.kernels.beam import LOST, SENT, UNIT
from ai.tetris_versus.kernels.features import RISEN, SIZE, TABLES, WAITING
from ai.tetris_versus.planner import Planner
from ai.tetris_versus.search_input import entries_of, whole_weights
from games.match import opening
from games.tetris.state import Placement, TetrisState
from games.tetris_versus import GAME
from games.tetris_versus.state import Battle

_TABLE_NAMES = [table.name for table in TABLES for _ in range(table.size)]


class BattlePlayer(BeamPlayer[Battle]):
    unit = "rows"
    planner: Planner

    def __init__(self, values: Floats, depth: int, width: int) -> None:
        super().__init__()
        self._values = values
        self.planner = Planner(whole_weights(values), depth, width)
        _warm_up()

    def well_and_garbage(self, state: Battle) -> tuple[TetrisState, Sequence[int]]:
        return state.own.well, state.own.incoming

    def search(self, state: Battle) -> None:
        self.planner.search(state.own, state.rival)

    def value_of_unsearched_hold(self, well: TetrisState, placement_values: Sequence[float]) -> float:
        return LOST / UNIT

    def features(self, well: TetrisState, ranked: Sequence[Placement]) -> dict[str, float]:
        nodes = self.planner.nodes
        now, then = self._parts(0), self._parts(len(nodes) - 1)
        then["rows sent"] = sum(int(node[SENT]) for node in nodes[1:])
        return explain.contrast(list(then), list(then.values()), [now.get(name, 0) for name in then])

    def why(self, well: TetrisState, holds: bool) -> str:
        return f"{super().why(well, holds)} {_garbage_news(self.planner.nodes)}".strip()

    def _parts(self, ply: int) -> dict[str, float]:
        """Returns what each group of tables adds to the rating of a well on the best line."""
        parts = dict.fromkeys(_TABLE_NAMES, 0.0)
        for entry in entries_of(self.planner.nodes[ply], int(self.planner.t_waits[ply])):
            parts[_TABLE_NAMES[entry]] += float(self._values[entry])
        return parts


def _garbage_news(nodes: list[Integers]) -> str:
    """Returns what the first move of a line does about garbage."""
    if len(nodes) == 1:
        return "Every move tops out."
    before, after = nodes[:2]
    counts = {
        "cancels {}": before[WAITING] - after[WAITING] - after[RISEN],
        "sends {}": after[SENT],
        "holds off {}": after[WAITING],
        "lets {} rise": after[RISEN],
    }
    deeds = [deed.format(f"{rows} row{'s' * int(rows > 1)}") for deed, rows in counts.items() if rows]
    return f"That {' and '.join(deeds)}." if deeds else ""


@cache
def _warm_up() -> None:
    planner = Planner(whole_weights(np.zeros(SIZE)), depth=1, width=1)
    planner.search(*opening(GAME.rules, 0).sides)
    entries_of(planner.nodes[0], 1)
