"""The champion's search of one position: iterative deepening, and reading back what it found."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ai.insight import Tree
from ai.search.trace import BRANCHES_SHOWN
from ai.tictactoe.verdict import Verdict
from ai.ultimate.kernels.network import SCORE_SCALE, Evaluator
from ai.ultimate.kernels.position import Position, count_free, pack
from ai.ultimate.kernels.search import (
    PROVEN,
    UNSETTLED,
    WIN,
    new_search,
    recall,
    search_root,
    settled_score,
    shifted_proof,
)
from ai.ultimate.kernels.table import Entry, Table, key_of
from games.ultimate import Ultimate, UltimateState

_RULES = Ultimate()
_MAX_UNPROVEN_VALUE = 0.95
"""An estimate stays clear of the values of proofs."""


def proof_in(score: int) -> Verdict | None:
    return Verdict(1 if score > 0 else -1, WIN - abs(score)) if abs(score) >= PROVEN else None


def value_of(score: int) -> float:
    """Returns the result to expect, from -1 to 1."""
    proof = proof_in(score)
    return proof.value if proof else round(_MAX_UNPROVEN_VALUE * math.tanh(score / SCORE_SCALE), 3)


def _is_final(position: Position, depth: int, score: int) -> bool:
    """Returns whether a deeper search would add nothing. Reductions can hide a still quicker win."""
    plies = WIN - abs(score)
    return depth >= min(count_free(position), plies if plies <= 2 else 2 * plies)


class Analysis:
    """`earlier` is the `table` of the search for the last move. `noise` is added to each move's scores."""

    def __init__(
        self,
        evaluator: Evaluator,
        state: UltimateState,
        nodes: int,
        earlier: Table | None,
        noise: Sequence[int],
    ) -> None:
        self._search, self._root = new_search(evaluator, nodes, earlier), state
        self.table = self._search.table
        position, found = pack(state), self._search.state
        found["noise"] = noise
        self.depth = self.score = 0
        self.is_exact = False
        while not (self.is_exact or (self.depth and self._is_spent)):
            score = search_root(self._search, position, self.depth + 1)
            finished = self.depth == 0 or not self._is_spent
            # An unfinished pass counts for the moves that it got through. Only a proof replaces a proof.
            if (finished and proof_in(score)) or not proof_in(self.score):
                self.action, self.score = int(found["best_move"]), int(found["best_score"])
            if finished:
                self.depth += 1
                self.is_exact = _is_final(position, self.depth, self.score)

    @property
    def nodes(self) -> int:
        return int(self._search.state["nodes"])

    @property
    def verdict(self) -> Verdict | None:
        return proof_in(self.score) or (Verdict(0) if self.is_exact and self.score == 0 else None)

    def score_every_move(self, nodes: int) -> dict[int, int]:
        """Returns a score for each move, spending `nodes` on those that alpha-beta only showed no better."""
        self._search.state["node_limit"], self._search.state["noise"] = self.nodes + nodes, 0
        # On a copy of the table, so that watching changes neither the line that is shown nor the next move.
        search = self._search._replace(table=self.table.copy())
        after = {move: pack(_RULES.play(self._root, move)) for move in _RULES.actions(self._root)}
        scores = {move: -settled_score(position, 1) for move, position in after.items()}
        scores[self.action] = self.score
        unsure = [move for move, score in scores.items() if score == -UNSETTLED]
        depth = 1
        while unsure:
            deeper = {move: -shifted_proof(search_root(search, after[move], depth), 1) for move in unsure}
            if depth > 1 and self._is_spent:
                break
            scores |= deeper
            unsure = [move for move in unsure if not _is_final(after[move], depth, scores[move])]
            depth += 1
        return {move: min(score, self.score) for move, score in scores.items()}

    def line(self) -> Iterator[int]:
        """Yields the chosen move and the best replies, for as long as the table remembers them."""
        state, move = self._root, self.action
        while move in _RULES.actions(state):
            yield move
            state = _RULES.play(state, move)
            move = self._entry(state).move

    def replies(self, action: int) -> list[Tree]:
        """Returns the answers to a move, valued for the root's mover. Unsearched ones are marked pruned."""
        state = _RULES.play(self._root, action)
        best = self._entry(state).move
        nodes: list[Tree] = []
        for move in sorted(_RULES.actions(state), key=lambda move: move != best):
            after = _RULES.play(state, move)
            score, entry = settled_score(pack(after), 2), self._entry(after)
            node: dict[str, Any] = {"action": move}
            if score == UNSETTLED and entry.depth:
                score = shifted_proof(entry.score, 2)
            nodes.append(node | ({"pruned": True} if score == UNSETTLED else {"value": value_of(score)}))
        return nodes[: BRANCHES_SHOWN[1]]

    @property
    def _is_spent(self) -> bool:
        return bool(self.nodes > self._search.state["node_limit"])

    def _entry(self, state: UltimateState) -> Entry:
        return recall(self._search, key_of(pack(state)), 1)
