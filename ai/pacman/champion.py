"""The champion, as the arcade sees it. Its thinking is imported with Numba, when it is prepared."""

from pathlib import Path

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.parameters import param
from games.pacman.state import Action, State


class Champion(Agent):
    """Asks two questions of each move: what can I gain, and can I be cornered?

    For the gain it plays out pellet tours and ghost hunts, and it saves each capsule until the ghosts have
    gathered. For the danger it searches up to forty rounds ahead with the ghosts' true odds, looking only
    for a way to survive. Against a pack of directional ghosts in a large maze, a network that learnt by
    self-play judges the danger where each line ends. It plays the move that gains most after paying for
    its risk.
    """

    game = "pacman"

    nodes: int = param(4000, low=100, high=300_000, help="About the most positions in a search for danger")
    caution: float = param(1.0, low=0.01, high=100, help="Multiplies the price that it puts on a death")
    weights: str = param("", help="Trained weights for the danger network; empty for the shipped ones")

    def prepare(self) -> None:
        from ai.pacman.kernels.safety import new_scratch
        from ai.pacman.learnt_risk import SHIPPED_WEIGHTS, load_lookahead
        from ai.pacman.move_choice import warm_up

        self._lookahead = load_lookahead(Path(self.weights) if self.weights else SHIPPED_WEIGHTS)
        warm_up()
        self._scratch = new_scratch()

    def decide(self, turn: Turn[State, Action]) -> Decision:
        from ai.pacman.move_choice import MoveChoice

        state = turn.state
        if state.caught or state.cleared:
            why = "Waits for the maze to be set up again."
            wait = Insight(candidates=[Candidate("stop", state.score)], unit="points", plan=["stop"], why=why)
            return Decision("stop", wait)
        choice = MoveChoice(state, self._scratch, self._lookahead, self.nodes, self.caution)
        return Decision(choice.action, choice.explain() if turn.explain else None)
