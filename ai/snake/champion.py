"""Snake's champion: keeps the compiled planner's route, and follows it."""

from collections import deque

from ai.agent import Agent, Decision
from ai.insight import Insight
from ai.snake.moves import WARM_UP, SnakeTurn, carries_on
from games.grid import Direction
from games.snake.state import SnakeState


class Champion(Agent):
    """Treats the rows and columns as one-way roads, laid out so that a snake which obeys them can never be
    trapped. Among the routes to the apple it picks the one that is quickest once the likely way to the next
    apple is counted too. While it is short it ignores the roads and only keeps its tail in reach. Handed a
    tangled snake, it searches for a walk that folds the body back onto the roads."""

    game = "snake"

    def prepare(self) -> None:
        from ai.snake.champion_insight import rejected_shapes
        from ai.snake.kernels.planner import new_planner

        self._planner = new_planner(WARM_UP.width, WARM_UP.height)
        self._previous: SnakeState | None = None
        self._target = -1
        self._route: deque[int] = deque()
        self._is_safe = False
        self._search(WARM_UP, seed=0, weigh_all=False)
        rejected_shapes(self._planner, WARM_UP, 0)

    def decide(self, turn: SnakeTurn) -> Decision:
        state = turn.state
        known, self._previous = carries_on(self._previous, self._target, state), None
        if not known:
            self._route.clear()
            self._is_safe = False
        if not self._route:
            self._plan(turn)
        elif turn.explain:
            # The route stands. This search only tells the viewer what the other moves are worth.
            self._search(state, seed=0, weigh_all=True)
        head = state.head_number
        action = state.grid.direction(head, self._route[0]) if self._route else turn.actions[0]
        insight = self._explain(turn, action) if turn.explain else None
        self._previous, self._target = state, self._route.popleft() if self._route else -1
        self._cost -= 1
        return Decision(action, insight)

    def _plan(self, turn: SnakeTurn) -> None:
        from ai.snake.kernels.planner import DIRECT, FATAL, FOLDING, ON_ROADS, WAITING

        way = self._search(turn.state, turn.rng.getrandbits(53), turn.explain)
        plans = self._planner.plans
        self._kind, self._cost = (FATAL, 0.0) if way < 0 else (int(plans.kinds[way]), float(plans.costs[way]))
        if way >= 0:
            self._route.extend(plans.routes[way, : plans.lengths[way]].tolist())
        # A snake that has had its tail in reach all along is in no danger while it turns onto the roads.
        stays_safe = self._is_safe and self._kind in (FOLDING, WAITING)
        self._is_safe = stays_safe or self._kind in (ON_ROADS, DIRECT)

    def _search(self, state: SnakeState, seed: int, weigh_all: bool) -> int:
        from ai.snake.kernels.board import fits, load_state
        from ai.snake.kernels.champion import choose_plan
        from ai.snake.kernels.planner import new_planner

        if not fits(self._planner.board, state):
            self._planner = new_planner(state.width, state.height)
        load_state(self._planner.board, state)
        return choose_plan(self._planner, seed, state.idle_moves, weigh_all)

    def _explain(self, turn: SnakeTurn, action: Direction) -> Insight:
        from ai.snake.champion_insight import Intent, explain

        intent = Intent(action, list(self._route), self._kind, self._cost, self._is_safe)
        return explain(self._planner, turn, intent)
