"""The baseline that every game has."""

from ai.agent import Agent, AnyTurn, Decision
from ai.insight import Candidate, Insight


class RandomAgent(Agent):
    """Picks any legal move with equal odds. It is the floor that every other agent has to beat."""

    def decide(self, turn: AnyTurn) -> Decision:
        action = turn.rng.choice(turn.actions)
        if not turn.explain:
            return Decision(action)
        count = len(turn.actions)
        insight = Insight(
            candidates=[Candidate(legal, 1 / count) for legal in turn.actions],
            unit="odds",
            plan=[action],
            why=f"Drew lots among {count} moves." if count > 1 else "There is only one move.",
            work={"depth": 0, "nodes": count},
        )
        return Decision(action, insight)
