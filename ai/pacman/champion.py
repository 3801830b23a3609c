"""The champion, as the arcade sees it. Its thinking is imported with Numba, when it is prepared."""

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.parameters import param
from games.pacman.state import Action, State


class Champion(Agent):
    """Asks two questions of each move: what can I gain, and can I be cornered?

    For the gain it plays out pellet tours and ghost hunts, and it saves each capsule until the ghosts have
    gathered. For the danger it searches twenty to thirty rounds ahead with the ghosts' true odds, looking
    only for a way to survive. It plays the move that gains most after paying for its risk.
    """

    game = "pacman"

    nodes: int = param(4000, low=100, high=300_000, help="About the most positions in a search for danger")
    caution: float = param(1.0, low=0.01, high=100, help="Multiplies the price that it puts on a death")

    def prepare(self) -> None:
        from ai.pacman.kernels.safety import new_scratch
        from ai.pacman.move_choice import warm_up

        warm_up()
        self._scratch = new_scratch()

    def decide(self, turn: Turn[State, Action]) -> Decision:
        from ai.pacman.move_choice import MoveChoice

        state = turn.state
        if state.caught or state.cleared:
            why = "Waits for the maze to be set up again."
            wait = Insight(candidates=[Candidate("stop", state.score)], unit="points", plan=["stop"], why=why)
            return Decision("stop", wait)
        choice = MoveChoice(state, self._scratch, self.nodes, self.caution)
        return Decision(choice.action, choice.explain() if turn.explain else None)
