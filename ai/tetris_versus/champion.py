"""The champion of battles, and its easier levels."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ai.agent import Agent, Decision, Turn
from ai.parameters import param
from games.tetris.position import MAX_PREVIEWS
from games.tetris.state import Action
from games.tetris_versus.position import MAX_PPS
from games.tetris_versus.state import Battle

if TYPE_CHECKING:
    from ai.tetris.cross_entropy import Floats
    from ai.training.weights import Weights

_LARGEST_WEIGHT = 1e6


def pps_param() -> float:
    return param(0.0, low=0, high=MAX_PPS, help="Pieces a second in the page; 0 follows the battle's setting")


class Champion(Agent):
    """Plans through hold and the previews, with the garbage that waits for it and the height of your stack.

    It cancels an attack or lets it rise, digs, keeps back to back, and strikes hardest when you are high.
    It rates a well by tables that it learnt by playing.
    """

    game = "tetris-versus"
    pps: float = pps_param()
    depth: int = param(6, low=1, high=MAX_PREVIEWS + 1, help="Pieces planned")
    width: int = param(100, low=1, high=2000, help="Lines of play kept after each piece")
    weights: str = param("", help="Trained weights; empty for the shipped ones")

    def prepare(self) -> None:
        from ai.tetris_versus.player import BattlePlayer

        values = _values_in(Path(self.weights)) if self.weights else _shipped_values()
        self._player = BattlePlayer(values, self.depth, self.width)

    def decide(self, turn: Turn[Battle, Action]) -> Decision:
        return self._player.decide(turn)


class Beginner(Champion):
    """The champion at a piece every two seconds. It plans only the piece that it places."""

    pps, depth, width = 0.5, 1, 1


class Easy(Champion):
    """The champion at four pieces in five seconds, planning two pieces."""

    pps, depth, width = 0.8, 2, 2


class Medium(Champion):
    """The champion at a little over a piece a second, planning three pieces."""

    pps, depth, width = 1.2, 3, 4


class Hard(Champion):
    """The champion at nearly two pieces a second, planning four pieces."""

    pps, depth, width = 1.8, 4, 12


class Unbeatable(Champion):
    """The champion at six pieces a second, with a wider search."""

    pps, width = 6.0, 200


def checked_values(weights: "Weights") -> "Floats":
    from ai.tetris_versus.kernels.features import SIZE

    values = weights.array("tables", "float64", (SIZE,))
    if abs(values).max() > _LARGEST_WEIGHT:
        raise weights.damaged(f"a weight is larger than the limit of {_LARGEST_WEIGHT:,.0f}")
    return values


def _values_in(path: Path) -> "Floats":
    from ai.training.weights import load_weights

    return checked_values(load_weights(path, Champion.game, "champion"))


@lru_cache(1)
def _shipped_values() -> "Floats":
    return _values_in(Path(__file__).with_name("champion.npz"))
