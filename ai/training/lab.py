"""The worker's side of a lab run: it trains in slices, and writes what it has learnt."""

from pathlib import Path
from typing import Any

from ai.training.run import Run
from ai.training.weights import Header, load_weights, save_weights
from games.errors import InputError


class Session:
    def begin(self, request: dict[str, Any], checkpoint: str | None) -> None:
        header = Header(**request)
        resumed = load_weights(Path(checkpoint), header.game, header.agent) if checkpoint else None
        self._run = Run(resumed.header if resumed else header, resumed)

    def advance(self, most: int) -> tuple[int, float, float | None]:
        """Returns the steps and the seconds so far, and the next point of the curve if there is one."""
        score = self._run.advance(most).score
        return self._run.steps, self._run.seconds, score

    def save(self, weights: str, checkpoint: str | None) -> None:
        try:
            self._run.save(Path(weights))
            if checkpoint:
                save_weights(Path(checkpoint), self._run.header, self._run.trainer.checkpoint())
        except OSError as error:
            raise InputError(f"the weights could not be written: {error.strerror}") from None
