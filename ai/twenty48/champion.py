"""The champion: compiled expectimax over the trained n-tuple network."""

from pathlib import Path
from typing import Any

from ai.agent import Agent, Decision, Turn
from ai.parameters import param
from ai.twenty48.explanation import Verdict, explain
from games.grid import DIRECTIONS
from games.twenty48 import Board

LARGEST_KNOWN_RANK = 14
"""That of a 16384."""
LATE_TILE_SUM = 16384 + 8192
"""Training seldom gets past this, so the network judges a downgraded board better."""
NEAR_MERGE_RANK = 5
"""With nothing above a 32 missing, the great merge is in sight, and the true board shows it better."""


def downgraded(board: Board) -> list[int]:
    """The tiles' ranks, with a late board made to look like one that the network knows (Guei et al., 2022).

    Halving every tile above the largest missing one keeps their order, and keeps each move legal.
    """
    ranks = [tile.bit_length() - 1 if tile else 0 for row in board for tile in row]
    tile_sum = sum(map(sum, board))
    while tile_sum >= LATE_TILE_SUM:
        top = max(ranks)
        missing = max(set(range(1, top)).difference(ranks), default=1)
        if missing <= NEAR_MERGE_RANK and top <= LARGEST_KNOWN_RANK:
            break
        ranks = [rank - (rank > missing) for rank in ranks]
        tile_sum = sum(1 << rank for rank in ranks if rank)
    return ranks


class Champion(Agent):
    """Judges a board with a network of patterns, which taught itself by playing against chance.

    On top of that it averages over the tiles that may come next (expectimax). It answers at once while the
    choice is clear, and looks several moves further when the board is tight and two moves are close.
    """

    game = "2048"

    depth: int = param(8, low=1, high=10, help="Most moves to look ahead; 1 is the network alone")
    effort: float = param(5.0, low=0.01, high=1000, help="How readily it looks one move further")
    weights: str = param("", help="Trained weights to play with, instead of the shipped ones")

    def prepare(self) -> None:
        from ai.twenty48.kernels import board, search
        from ai.twenty48.unpacked import SHIPPED, load_table

        self._pack, self._think = board.pack, search.think
        self._search = search.new_search(load_table(Path(self.weights or SHIPPED)))
        self._think(self._search, board.pack([1]), 1, 1.0)

    def decide(self, turn: Turn[Any, Any]) -> Decision:
        self._think(self._search, self._pack(downgraded(turn.state.board)), self.depth, self.effort)
        found = self._search.verdicts
        values = dict(zip(DIRECTIONS, found["value"].tolist(), strict=True))
        action = max(turn.actions, key=values.__getitem__)
        if not turn.explain:
            return Decision(action)
        verdicts = {legal: Verdict(*found[DIRECTIONS.index(legal)].tolist()) for legal in turn.actions}
        return Decision(action, explain(turn.state, verdicts, action, int(self._search.evaluations[0])))
