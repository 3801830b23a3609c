"""The compiled champion. It plays to survive under research rules, and for points under guideline rules."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ai.agent import Agent, Decision
from ai.parameters import param
from ai.tetris.textbook import TetrisTurn
from games.errors import InputError
from games.tetris.position import DEFAULTS, MAX_PREVIEWS

if TYPE_CHECKING:
    from ai.tetris.cross_entropy import Floats


class Champion(Agent):
    """Searches ahead with weights that it learnt by playing.

    Under guideline rules it keeps the most promising lines of play through hold and the previews, and builds
    T-spins and tetrises back to back.
    Under research rules it only tries to live: it tests its best few drops against every next piece.
    """

    game = "tetris"
    depth: int = param(
        6,
        low=1,
        high=MAX_PREVIEWS + 1,
        help="Pieces planned; under research rules, more than 1 turns search on",
    )
    width: int = param(32, low=1, high=2000, help="Lines of play kept after each piece (guideline rules)")
    shortlist: int = param(6, low=1, high=34, help="Most drops tested on the next piece (research rules)")
    weights: str = param("", help="Weights trained in the lab; empty for the shipped ones")

    @property
    def drops_followed(self) -> int:
        return self.shortlist if self.depth > 1 else 0

    def prepare(self) -> None:
        from ai.tetris.guideline_player import GuidelinePlayer
        from ai.tetris.research_player import ResearchPlayer

        values = weights_in(Path(self.weights)) if self.weights else shipped_weights()
        self._players: dict[str, GuidelinePlayer | ResearchPlayer] = {}
        if "guideline" in values:
            self._players["guideline"] = GuidelinePlayer(values["guideline"], self.depth, self.width)
        if "research" in values:
            self._players["research"] = ResearchPlayer(values["research"], self.drops_followed)

    def decide(self, turn: TetrisTurn) -> Decision:
        if turn.state.rules not in self._players:
            raise InputError(f"{Path(self.weights).name} was not trained under {turn.state.rules} rules")
        return self._players[turn.state.rules].decide(turn)


def weights_in(path: Path) -> "dict[str, Floats]":
    """Returns a file's weights, by the rule set that they were trained under."""
    from ai.tetris.fitness import checked_weights
    from ai.training.weights import load_weights

    weights = load_weights(path, Champion.game, "champion")
    found = {rules: checked_weights(weights, rules) for rules in DEFAULTS if rules in weights.arrays}
    if not found:
        raise weights.damaged("it has weights for neither rule set")
    return found


@lru_cache(1)
def shipped_weights() -> "dict[str, Floats]":
    return {rules: weights_in(Path(__file__).with_name(f"{rules}.npz"))[rules] for rules in DEFAULTS}
