"""The champion's play: the first step of the best line, and its reasons."""

from functools import cache

import numpy as np

from ai.agent import Decision, Turn
from ai.insight import Candidate, Insight
from ai.tetris import explain, lines
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.marathon_features import find_t_slot
from ai.tetris.kernels.stack import Integers, stack_of
from ai.tetris_versus.kernels.beam import LOST, SENT, UNIT
from ai.tetris_versus.kernels.features import RISEN, SIZE, TABLES, WAITING
from ai.tetris_versus.planner import Planner
from ai.tetris_versus.problem import entries_of, whole_weights
from games.match import opening
from games.tetris.rules import can_hold
from games.tetris.state import HOLD, Action, Placement, TetrisState
from games.tetris_versus import GAME
from games.tetris_versus.rules import TETRIS
from games.tetris_versus.state import Battle

_TABLE_NAMES = [table.name for table in TABLES for _ in range(table.size)]


class Fighter:
    def __init__(self, values: Floats, depth: int, width: int) -> None:
        self._values = values
        self._planner = Planner(whole_weights(values), depth, width)
        self._after_hold: list[tuple[TetrisState, tuple[int, ...]]] = []
        """The wells and garbage for which the search that chose to hold has chosen the next move too."""
        _warm_up()

    def decide(self, turn: Turn[Battle, Action]) -> Decision:
        own, planner = turn.state.own, self._planner
        has_held = (own.well, own.incoming) in self._after_hold
        self._after_hold = []
        if not has_held:
            planner.search(own, turn.state.rival)
        holds = planner.begins_with_hold and not has_held
        if holds:
            self._after_hold = [(held, own.incoming) for _, held in TETRIS.successors(own.well, HOLD)]
        listed = {action[:2]: action for action in turn.actions if isinstance(action, Placement)}
        action: Action = HOLD if holds else listed[planner.line[0][1][:2]]
        if not turn.explain:
            return Decision(action)

        values: dict[Action, float] = {
            listed[placement[:2]]: value for placement, value in planner.first_moves(has_held).items()
        }
        if can_hold(own.well):
            values[HOLD] = max(planner.first_moves(held=True).values(), default=LOST / UNIT)
        ranked = sorted(values, key=lambda each: (each != action, -values[each]))
        return Decision(action, self._insight(own.well, [Candidate(each, values[each]) for each in ranked]))

    def _insight(self, well: TetrisState, candidates: list[Candidate]) -> Insight:
        planner = self._planner
        rivals = planner.first_moves(planner.begins_with_hold)
        ranked = sorted(rivals, key=lambda placement: (placement != planner.line[0][1], -rivals[placement]))
        plan = lines.as_actions(well, planner.line, candidates[0].action)
        now, then = self._parts(0), self._parts(len(planner.nodes) - 1)
        then["rows sent"] = sum(int(node[SENT]) for node in planner.nodes[1:])
        return Insight(
            candidates=candidates,
            unit="rows",
            plan=plan,
            why=f"{lines.why(well, planner.line, plan[0] == HOLD)} {_garbage_news(planner.nodes)}".strip(),
            shapes=lines.shapes(well.board, ranked, planner.line),
            features=explain.contrast(list(then), list(then.values()), [now.get(name, 0) for name in then]),
            work=planner.work(),
        )

    def _parts(self, ply: int) -> dict[str, float]:
        """Returns what each group of tables adds to the rating of a well on the best line."""
        parts = dict.fromkeys(_TABLE_NAMES, 0.0)
        for entry in entries_of(self._planner.nodes[ply], int(self._planner.t_waits[ply])):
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
    find_t_slot(stack_of())
