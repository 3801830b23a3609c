"""A 2048 agent in Python.

pentacade check examples/corner.py
pentacade bench 2048 --agent examples/corner.py --agent examples/corner.py:decay=0.9 --agent random
pentacade serve --agents examples
"""

from pentacade import Agent, Candidate, Decision, Insight, param

# From the bottom left corner, back and forth up the board.
PATH = [(row, column if row % 2 else 3 - column) for row in (3, 2, 1, 0) for column in range(4)]


class Corner(Agent):
    """Lines its tiles up, largest first, along a path that winds out of the bottom left corner."""

    game = "2048"
    decay: float = param(0.5, low=0, high=1, help="What a cell counts for, against the one before it")

    def decide(self, turn):
        candidates = []
        for action in turn.actions:
            futures = turn.rules.successors(turn.state, action)
            candidates.append(Candidate(action, sum(odds * self.worth(state) for odds, state in futures)))
        best = max(candidates, key=lambda candidate: candidate.value)
        insight = Insight(
            candidates=candidates,
            unit="tile worth",
            why=f"Sliding {best.action} leaves the most weight near the start of the path.",
            shapes=[{"kind": "path", "points": PATH, "tone": "muted"}],
        )
        return Decision(best.action, insight)

    def worth(self, state):
        return sum(state.board[row][column] * self.decay**step for step, (row, column) in enumerate(PATH))
