"""The champion: compiled expectimax over the trained n-tuple network."""

from pathlib import Path

from ai.agent import Agent, Decision, Turn
from ai.parameters import param
from ai.twenty48.block.view import block_view, is_block_begun
from ai.twenty48.downgrading import downgraded
from ai.twenty48.explanation import MoveResult, explain
from games.grid import DIRECTIONS, Direction
from games.twenty48 import State


class Champion(Agent):
    """Judges a board with a network of patterns, which taught itself by playing against chance.

    On top of that it averages over the tiles that may come next (expectimax). It answers at once while the
    choice is clear, and looks several moves further when the board is tight and two moves are close.
    Late in a game it lays its six largest tiles as a block in a corner, and plays on from solved tables.
    """

    game = "2048"

    depth: int = param(8, low=1, high=10, help="Most moves to look ahead; 1 is the network alone")
    effort: float = param(5.0, low=0.01, high=1000, help="How readily it looks one move further")
    weights: str = param("", help="Trained weights to play with, instead of the shipped ones")
    block: bool = param(True, help="Play late stages beside a block; never at depth 1 or with other weights")

    def prepare(self) -> None:
        from ai.twenty48.block.player import BlockPlayer
        from ai.twenty48.kernels import board, search
        from ai.twenty48.unpacked import SHIPPED, load_tables

        self._pack, self._think = board.pack, search.think
        tables = load_tables(Path(self.weights or SHIPPED))
        self._general, *finale = (search.new_search(tables, network) for network in range(len(tables)))
        self._finale = finale[0] if finale else None
        self._think(self._general, board.pack([1]), 1, 1.0)
        uses_block = self.block and self.depth > 1 and not self.weights
        self._block = BlockPlayer(tables, self.depth, self.effort) if uses_block else None

    def decide(self, turn: Turn[State, Direction]) -> Decision:
        board, knows_finale = turn.state.board, self._finale is not None
        if self._block:
            if (view := block_view(board)) and (decision := self._block.decide(turn, view)):
                return decision
            # The finale's network has only ever laid its tiles in a row of four, and is lost beside a block.
            knows_finale = knows_finale and not is_block_begun(board)
        ranks, is_finale = downgraded(board, knows_finale=knows_finale)
        search = self._finale if self._finale and is_finale else self._general
        self._think(search, self._pack(ranks), self.depth, self.effort)
        found = search.results
        values = dict(zip(DIRECTIONS, found["value"].tolist(), strict=True))
        action = max(turn.actions, key=values.__getitem__)
        if not turn.explain:
            return Decision(action)
        results = {legal: MoveResult(*found[DIRECTIONS.index(legal)].tolist()) for legal in turn.actions}
        return Decision(action, explain(turn.state, results, action, int(search.evaluations[0])))
