"""Monte Carlo tree search, alone and with the reflexes of Rath, Hastu, Guntur and Porter."""

from collections.abc import Sequence
from dataclasses import replace

from ai.agent import Turn
from ai.insight import Insight, Shape
from ai.pacman.shapes import cell_after, with_moves_drawn
from ai.parameters import param
from ai.search.mcts import MctsAgent, Node, discounted
from games.chance import pick_index
from games.grid import Cell, manhattan
from games.pacman.state import Action, State

PacmanTurn = Turn[State, Action]

CRITICAL_DISTANCE = 3
DECIDED_MEAN = 0.95
"""If the best move is this sure to win or to lose, only the search knows how soon, so the reflex rests."""


class PlainMcts(MctsAgent):
    """Plays out random futures, spends more of them on the moves that look better, and takes the favourite.

    A playout earns 1 for a win, -1 for a death, and otherwise a little for ending near a pellet.
    Near a ghost almost every random playout dies, so all moves look alike just when it matters.
    """

    game = "pacman"

    simulations: int = param(50, low=1, high=3000, help="Playouts for each move")
    exploration: float = param(2.0, low=0, high=10, help="How much a seldom-tried move is favoured")
    playout_rounds: int = param(16, low=0, high=30, help="How long a random playout lasts")

    def advance(self, turn: PacmanTurn, state: State, action: Action) -> State:
        """Returns the next state, but stays at a lost life or a cleared level."""
        is_settled = (state.caught or state.cleared) and state is not turn.state
        return state if is_settled else turn.rules.step(state, action, turn.rng)

    def playout(self, turn: PacmanTurn, state: State) -> float:
        for _ in range(self.playout_rounds):
            if state.caught or state.cleared:
                break
            actions = self.playout_options(turn, state)
            state = turn.rules.step(state, actions[pick_index(turn.rng, len(actions))], turn.rng)
        return self.reward(turn, state)

    def playout_options(self, turn: PacmanTurn, state: State) -> Sequence[Action]:
        return turn.rules.actions(state)

    def reward(self, turn: PacmanTurn, state: State) -> float:
        if state.caught or state.cleared:
            return discounted(-1.0 if state.caught else 1.0, state.moves - turn.state.moves)
        perimeter = 2 * (state.board.width + state.board.height)
        return 1 / (max(_manhattan_to_food(state), 1) * perimeter)

    def illustrate(self, turn: PacmanTurn, action: Action, insight: Insight) -> Insight:
        return with_moves_drawn(turn.state, action, insight)


class ReflexMcts(PlainMcts):
    """Tree search picks out the moves that are about as good as the best, and a reflex chooses among them.

    With a ghost closer than three cells, the reflex gets as far from the ghosts as it can.
    Otherwise it never stops, and follows the shortest path to the nearest pellet.
    """

    playout_rounds = 3
    margin: float = param(0.1, low=0, high=2, help="How far below the best a move may be and still count")

    def options(self, turn: PacmanTurn, state: State) -> Sequence[Action]:
        """Returns every move at the root, and safe ones below it, where blunders would blur the values."""
        actions = turn.rules.actions(state)
        return actions if state is turn.state else _out_of_reach(state, actions) or actions

    def playout_options(self, turn: PacmanTurn, state: State) -> Sequence[Action]:
        safe = _out_of_reach(state, tuple(state.board.exits[state.pacman]))
        onward = state.board.onward[state.pacman, state.heading]
        return [way for way in safe if way in onward] or safe or turn.rules.actions(state)

    def choose(self, turn: PacmanTurn, root: Node) -> Action:
        state = turn.state
        means: dict[Action, float] = {action: node.mean for action, node in root.children.items()}
        threats = _threats(state)
        is_critical = _is_critical(state.pacman, threats)
        if not is_critical and len(means) > 1:
            means.pop("stop", None)
        ranked = sorted(means, key=means.__getitem__, reverse=True)
        if abs(means[ranked[0]]) >= DECIDED_MEAN:
            return ranked[0]
        good = [action for action in ranked if means[action] >= means[ranked[0]] - self.margin]
        if is_critical:
            return max(
                good, key=lambda action: sum(manhattan(cell_after(state, action), at) for at in threats)
            )
        return next((action for action in _path_to_food(state)[:1] if action in good), good[0])

    def illustrate(self, turn: PacmanTurn, action: Action, insight: Insight) -> Insight:
        state = turn.state
        threats, path = _threats(state), _path_to_food(state)
        if _is_critical(state.pacman, threats):
            why = "A ghost is close: of the moves that the search trusts, this one gets farthest away."
        elif path[:1] == [action]:
            why = "The search trusts the way to the nearest pellet, so the reflex takes it."
            insight = replace(insight, plan=path)
        else:
            why = "The search distrusts the way to the nearest pellet, and likes this one best."
        zone = [[*cell, 0.5] for cell in state.board.exits if _is_critical(cell, threats)]
        heat: list[Shape] = [{"kind": "heat", "cells": zone, "tone": "danger"}] if zone else []
        return with_moves_drawn(state, action, replace(insight, why=why), *heat)


def _threats(state: State) -> list[Cell]:
    """Returns where the ghosts are that can do harm. One in the house cannot, as yet."""
    active = (ghost for ghost in state.ghosts if not ghost.scared and not ghost.eyes)
    return [ghost.at for ghost in active if ghost.at in state.board.floor]


def _out_of_reach(state: State, actions: Sequence[Action]) -> Sequence[Action]:
    """Returns the moves after which no ghost can touch him in this round."""
    near = [at for at in _threats(state) if manhattan(state.pacman, at) <= 2]
    return [action for action in actions if all(manhattan(cell_after(state, action), at) > 1 for at in near)]


def _is_critical(cell: Cell, threats: Sequence[Cell]) -> bool:
    return any(manhattan(cell, at) < CRITICAL_DISTANCE for at in threats)


def _food(state: State) -> int:
    """Capsules count once they are all that is left, which only happens under arcade rules."""
    return state.pellets or state.capsules


def _manhattan_to_food(state: State) -> int:
    """Takes the nearest food in each row straight from the bits, since playouts ask this very often."""
    (row, column), width, food = state.pacman, state.board.width, _food(state)
    nearest = width + state.board.height
    for other in range(state.board.height):
        if abs(other - row) < nearest and (bits := food >> other * width & (1 << width) - 1):
            right, left = bits >> column, bits & (1 << column) - 1
            if right:
                nearest = min(nearest, abs(other - row) + (right & -right).bit_length() - 1)
            if left:
                nearest = min(nearest, abs(other - row) + column - left.bit_length() + 1)
    return nearest


def _path_to_food(state: State) -> list[Action]:
    """Returns the moves to the nearest food."""
    maze, food = state.board, _food(state)
    paths: dict[Cell, list[Action]] = {state.pacman: []}
    queue = [state.pacman]
    for cell in queue:
        if food & maze.bit(cell) and paths[cell]:
            return paths[cell]
        for way, beyond in maze.exits[cell].items():
            if beyond not in paths:
                paths[beyond] = [*paths[cell], way]
                queue.append(beyond)
    return []
