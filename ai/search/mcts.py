"""Monte Carlo tree search with UCB1 (Kocsis and Szepesvári, 2006)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log, sqrt
from typing import Any, ClassVar

from ai.agent import Agent, AnyTurn, Decision
from ai.insight import Candidate, Insight, Tree
from ai.parameters import param
from ai.search.algorithms import DISCOUNT_PER_MOVE
from ai.search.trace import BRANCHES_SHOWN

RESULTS = {"win": 1.0, "loss": -1.0, "draw": 0.0, None: 0.0}


@dataclass(slots=True)
class Node:
    """A sequence of moves rather than a state: chance is drawn afresh on every descent."""

    visits: int = 0
    total: float = 0.0
    """The sum of the first seat's rewards."""
    children: dict[Any, "Node"] = field(default_factory=dict)
    winning_move: Any = None
    """Once a move is known to win on the spot, no other is tried here. They would only blur the mean."""

    @property
    def mean(self) -> float:
        return self.total / self.visits

    def most_visited(self) -> list[tuple[Any, "Node"]]:
        return sorted(self.children.items(), key=lambda item: -item[1].visits)

    def line(self) -> Iterator[Any]:
        """Yields the most travelled moves from here, for as long as they were tried more than once."""
        for action, child in self.most_visited()[:1]:
            if child.visits > 1:
                yield action
                yield from child.line()

    def tree(self, sign: int, level: int = 0) -> Tree:
        shown = self.most_visited()[: BRANCHES_SHOWN[level]] if level < len(BRANCHES_SHOWN) else []
        children = [{"action": action, **child.tree(sign, level + 1)} for action, child in shown]
        return {"value": sign * self.mean, "visits": self.visits, "children": children}

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children.values())


class MctsAgent(Agent):
    """Plain UCB1 with random playouts. A game may replace any step."""

    unit: ClassVar[str] = "mean result"
    playout_moves: ClassVar[int] = 200

    simulations: int = param(500, low=1, high=20_000, help="Playouts for each move")
    exploration: float = param(1.4, low=0, high=10, help="How much a seldom-tried move is favoured")

    def decide(self, turn: AnyTurn) -> Decision:
        root = Node()
        depth = max(self._simulate(turn, root) for _ in range(self.simulations))
        action = self.choose(turn, root)
        if not turn.explain:
            return Decision(action)

        sign = _sign(turn, turn.state)
        chosen = root.children.get(action, Node())
        insight = Insight(
            candidates=[
                Candidate(tried, sign * node.mean, node.visits) for tried, node in root.children.items()
            ],
            unit=self.unit,
            plan=[action, *chosen.line()],
            why=f"{chosen.visits:,} of {root.visits:,} playouts went through this move.",
            tree=root.tree(sign),
            work={"depth": depth, "nodes": root.size()},
        )
        return Decision(action, self.illustrate(turn, action, insight))

    def options(self, turn: AnyTurn, state: Any) -> Sequence[Any]:
        """Returns the moves that the tree branches on."""
        return turn.rules.actions(state)

    def advance(self, turn: AnyTurn, state: Any, action: Any) -> Any:
        """Returns the state after one step inside the tree."""
        return turn.rules.step(state, action, turn.rng)

    def playout(self, turn: AnyTurn, state: Any) -> float:
        """Returns the mover's result when both sides play at random, but never miss a winning move."""
        for _ in range(self.playout_moves):
            actions = turn.rules.actions(state)
            if not actions:
                break
            state = turn.rules.step(state, actions[int(turn.rng.random() * len(actions))], turn.rng)
        return self.reward(turn, state)

    def reward(self, turn: AnyTurn, state: Any) -> float:
        """Returns the first seat's reward for the state in which a playout ended."""
        return discounted(RESULTS[turn.rules.outcome(state)], state.moves - turn.state.moves)

    def choose(self, turn: AnyTurn, root: Node) -> Any:
        """Returns the most visited move, whose value is the one least likely to be a fluke."""
        sign = _sign(turn, turn.state)
        tried = root.children
        return max(
            tried, key=lambda move: (move == root.winning_move, tried[move].visits, sign * tried[move].mean)
        )

    def illustrate(self, turn: AnyTurn, action: Any, insight: Insight) -> Insight:
        """Adds the game's own shapes and words."""
        return insight

    def _simulate(self, turn: AnyTurn, root: Node) -> int:
        """Selects, expands, plays out and backs up. Returns how deep the descent went."""
        node, state, path = root, turn.state, [root]
        while actions := self.options(turn, state):
            parent, sign = node, _sign(turn, state)
            if node.winning_move is not None:
                actions = [node.winning_move]
            untried = [action for action in actions if action not in node.children]
            if untried:
                action = turn.rng.choice(untried)
                node.children[action] = Node()
            else:
                action = self._most_promising(node, actions, sign)
            node, state = node.children[action], self.advance(turn, state, action)
            path.append(node)
            if untried:
                if state.draws == turn.state.draws and RESULTS[turn.rules.outcome(state)] == sign:
                    parent.winning_move = action
                break

        reward = self.playout(turn, state)
        for visited in path:
            visited.visits += 1
            visited.total += reward
        return len(path) - 1

    def _most_promising(self, node: Node, actions: Any, sign: int) -> Any:
        log_visits = log(node.visits)

        def upper_bound(action: Any) -> float:
            child = node.children[action]
            return sign * child.mean + self.exploration * sqrt(log_visits / child.visits)

        return max(actions, key=upper_bound)


def discounted(result: float, moves: int) -> float:
    """Returns a result that is this many moves away, shrunk so that wins are hurried and losses put off."""
    return result * (1 - DISCOUNT_PER_MOVE) ** (moves - 1)


def _sign(turn: AnyTurn, state: Any) -> int:
    """Turns the first seat's values into the mover's."""
    return 1 if turn.rules.mover(state) == 0 else -1
