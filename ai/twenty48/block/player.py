"""Chooses moves beside a block: from a table where one has the board, and else by a search that steers."""

import numpy as np

from ai.agent import Decision, Turn
from ai.twenty48.block.explanation import explain_odds
from ai.twenty48.block.files import STEERING_FILE, TABLES_FILE, load_odds, load_steering
from ai.twenty48.block.view import BlockView
from ai.twenty48.explanation import MoveResult
from ai.twenty48.kernels.block import CERTAIN, UNKNOWN, look_up, new_steering
from ai.twenty48.kernels.board import MOVES, pack
from ai.twenty48.kernels.network import Tables
from ai.twenty48.kernels.search import CERTAIN_POINTS, STEERING, new_search, think
from games.grid import DIRECTIONS, Direction
from games.twenty48 import State

LEAST_ODDS = 0.25
"""Below this the block is given up, and the other networks look for any way to go on."""


class BlockPlayer:
    def __init__(self, tables: Tables, depth: int, effort: float) -> None:
        steering = new_steering(load_odds(TABLES_FILE), load_steering(STEERING_FILE))
        self._search = new_search(tables, STEERING, steering)
        self._limits = depth, effort
        self._odds = np.zeros(MOVES, np.int64)
        look_up(steering.table, self._search.slides, 0, self._odds)

    def decide(self, turn: Turn[State, Direction], view: BlockView) -> Decision | None:
        search, board, moves = self._search, pack(view.ranks), view.symmetry.moves
        best = look_up(search.steering.table, search.slides, board, self._odds)
        is_exact = best != UNKNOWN and self._odds[best] >= LEAST_ODDS * CERTAIN
        if turn.explain or not is_exact:
            self._think(board, view.laid)
        if not is_exact:
            best = int(search.results["value"].argmax())
            if search.results["value"][best] < LEAST_ODDS * CERTAIN_POINTS:
                return None
        if not turn.explain:
            return Decision(moves[best])
        known = zip(moves, self._odds.tolist(), strict=True)
        exact = {move: odds / CERTAIN for move, odds in known if is_exact and odds != UNKNOWN}
        results = {legal: self._result(view, legal) for legal in turn.actions}
        nodes = int(search.evaluations[0])
        return Decision(moves[best], explain_odds(turn.state.board, view, results, exact, moves[best], nodes))

    def _think(self, board: int, laid: int) -> None:
        if self._search.steering.laid[0] != laid:  # What it remembers are the odds of another 512.
            self._search.steering.laid[0] = laid
            self._search.memory[:] = 0
        think(self._search, board, *self._limits)

    def _result(self, view: BlockView, move: Direction) -> MoveResult:
        """Returns what the search found, as odds and on the true board."""
        found = MoveResult(*self._search.results[view.symmetry.moves.index(move)].tolist())
        cells = np.argsort(view.symmetry.cells)
        true_moves = np.array([*map(DIRECTIONS.index, view.symmetry.moves), UNKNOWN])
        return found._replace(
            value=found.value / CERTAIN_POINTS,
            spawn_values=found.spawn_values[cells] / CERTAIN_POINTS,
            replies=true_moves[found.replies[cells]],
        )
