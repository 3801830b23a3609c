"""The worker's side of a lab run: it trains in slices, and saves what it has learnt."""

from pathlib import Path
from typing import Any

from ai.training.run import Run
from ai.training.weights import Header
from games.errors import InputError


class Session:
    def begin(self, request: dict[str, Any]) -> None:
        self._run = Run(Header(**request))

    def advance(self, most: int) -> dict[str, float | None]:
        score = self._run.advance(most).score
        return {"steps": self._run.steps, "seconds": self._run.seconds, "score": score}

    def save(self, path: str) -> None:
        try:
            self._run.save(Path(path))
        except OSError as error:
            raise InputError(f"the weights could not be saved: {error.strerror}") from None
