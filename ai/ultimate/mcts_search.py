"""Runs the compiled MCTS, keeps its tree from move to move, and reads it."""

from collections.abc import Iterator
from typing import NamedTuple

from ai.insight import Tree
from ai.kernels.chance import new_stream
from ai.search.trace import BRANCHES_SHOWN
from ai.tictactoe.verdict import Verdict
from ai.ultimate.kernels.mcts import ROOT, grow, new_tree, transplant
from ai.ultimate.kernels.position import Position, play


class Branch(NamedTuple):
    """A move in the tree, as the side that makes it sees it."""

    node: int
    move: int
    visits: int
    mean: float
    verdict: Verdict | None

    @property
    def value(self) -> float:
        return self.verdict.value if self.verdict else self.mean

    @property
    def preference(self) -> tuple[float, int, float]:
        """Returns a sort key: proofs first, and then the most tried move, which is the least likely fluke."""
        return self.verdict.value if self.verdict else 0, self.visits, self.mean


class MctsSearch:
    def __init__(self, playouts: int, exploration: float) -> None:
        self._budget, self._exploration = playouts, exploration
        self._tree = new_tree(0)
        self._root: Position | None = None
        self.playouts = self.depth = 0
        """Of the latest search."""

    def choose(self, position: Position, seed: int) -> int:
        tree = new_tree(self._budget)
        if (known := self._find(position)) is not None:
            transplant(self._tree, known, tree)
        self.playouts, self.depth = grow(tree, position, self._budget, self._exploration, new_stream(seed))
        self._tree, self._root = tree, position
        return self.branches()[0].move

    def branches(self, node: int = ROOT) -> list[Branch]:
        """Returns the moves tried from a node, the preferred one first."""
        first, count = (int(self._tree.nodes[node][field]) for field in ("first_child", "children"))
        rows = self._tree.nodes[first : first + count][["move", "visits", "mean", "proof"]].tolist()
        branches = [
            Branch(child, move, visits, mean, Verdict(1 if proof > 0 else -1, abs(proof)) if proof else None)
            for child, (move, visits, mean, proof) in enumerate(rows, first)
            if visits
        ]
        return sorted(branches, key=lambda branch: branch.preference, reverse=True)

    def line(self, node: int = ROOT) -> Iterator[int]:
        for branch in self.branches(node)[:1]:
            yield branch.move
            yield from self.line(branch.node)

    def top(self, node: int = ROOT, level: int = 0) -> list[Tree]:
        """Returns the most tried branches, with values as the mover at the root sees them."""
        shown = self.branches(node)[: BRANCHES_SHOWN[level]] if level < len(BRANCHES_SHOWN) else []
        return [
            {
                "action": branch.move,
                "value": (-1) ** level * branch.value,
                "visits": branch.visits,
                "children": self.top(branch.node, level + 1),
            }
            for branch in shown
        ]

    def _find(self, wanted: Position) -> int | None:
        """Returns the node that the last choice and its reply led to, if that is where the game went."""
        if self._root is None:
            return None
        chosen = self.branches()[0]
        after = play(self._root, chosen.move)
        return next(
            (each.node for each in self.branches(chosen.node) if play(after, each.move) == wanted), None
        )
