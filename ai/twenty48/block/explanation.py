"""Turns the odds of the moves beside a block into insight."""

from collections.abc import Mapping
from dataclasses import replace

from ai.insight import Insight
from ai.twenty48.block.view import LEAST_LAID, WIDTH, BlockView
from ai.twenty48.explanation import MoveResult, describe, insight_from
from games.grid import Direction
from games.twenty48 import SIZE, Board

EXACT_UNIT = "percent chance, by the table"
ESTIMATED_UNIT = "percent chance, estimated"
_LEAST_GAP = 0.05


def explain_odds(
    board: Board,
    view: BlockView,
    found: Mapping[Direction, MoveResult],
    exact: Mapping[Direction, float],
    action: Direction,
    nodes: int,
) -> Insight:
    """Takes the search's odds for every move, and a table's for the moves that it has, if it decided."""
    # An estimate is no reason to rate a move above the table's best.
    odds = {move: exact.get(move, min(each.value, exact.get(action, 1))) for move, each in found.items()}
    results = {
        move: each._replace(value=100 * odds[move], spawn_values=100 * each.spawn_values)
        for move, each in found.items()
    }
    if exact:
        goal = min(2 ** view.ranks[SIZE + WIDTH - 1], LEAST_LAID)
        why = (
            f"Solved: after {action}, with the six large tiles held still, perfect play makes the next {goal}"
        )
        why += f" beside them {odds[action]:.2%} of the time."
    else:
        rival = max(found.keys() - {action}, key=lambda move: (odds[move], move), default=action)
        why = f"{describe(board, action, rival)}; it puts its chance"
        why += f" of adding a {LEAST_LAID} to the block of large tiles at {odds[action]:.0%}."
    insight = insight_from(board, results, action, nodes, _gap)
    return replace(insight, unit=EXACT_UNIT if exact else ESTIMATED_UNIT, why=why)


def _gap(percent: float) -> str:
    return "=" if percent < _LEAST_GAP else f"−{percent:.{1 if percent < 10 else 0}f}%"
