"""What `pentacade train 2048 champion` runs."""

from typing import TYPE_CHECKING

from ai.parameters import param
from ai.training.trainer import Progress, Trainer
from games.rules import Settings

if TYPE_CHECKING:
    from ai.training.weights import Arrays, Weights


class ChampionTrainer(Trainer):
    """Plays against chance, always taking the move that the network likes best.

    After every 64 moves, each board's value is pulled towards what actually followed it. A weight slows down
    once its errors cancel out. The score is that of play without search, up to a game's first loss.
    """

    default_steps = 100_000_000

    device: str = param("cpu", choices=("cpu", "cuda"), help="cuda trains on an NVIDIA GPU, with numba-cuda")
    rate: float = param(1.0, low=0, high=1, help="Share of an error that one lesson may correct")
    rehearsals: int = param(8, low=0, high=100, help="Times that the run-up to a loss is played again")
    finales: int = param(0, low=0, high=1000, help="Late games after each whole one, for a second network")

    def begin(self, settings: Settings, seed: int, resumed: "Weights | None") -> None:
        from ai.twenty48.training import GpuTraining, Training

        training = GpuTraining if self.device == "cuda" else Training
        self._training = training(self.rate, self.rehearsals, self.finales, seed, resumed)

    def advance(self, steps: int) -> Progress:
        return self._training.advance(steps)

    def weights(self) -> "Arrays":
        return self._training.packed()

    def checkpoint(self) -> "Arrays":
        return self._training.checkpoint()
