"""A lab run's worker: it trains, and between slices lets what has been learnt so far play."""

from pathlib import Path
from typing import Any

from msgspec.json import encode

from ai.insight import Insight
from ai.insight_json import insight_to_json
from ai.player import Player, is_stalled
from ai.spec import WEIGHTS, Choice
from ai.training.run import Run
from ai.training.weights import Header
from games.errors import InputError
from games.match import advance
from games.registry import rules as rules_of


class Session:
    def begin(self, request: dict[str, Any], scratch: str) -> None:
        """`scratch` is a folder that the server removes when the run ends."""
        self._run = Run(Header(**request))
        self._rules = rules_of(request["game"])
        self._scratch = Path(scratch)
        self._renew_player()

    def advance(self, most: int) -> dict[str, Any]:
        score = self._run.advance(most).score
        return {"steps": self._run.steps, "seconds": self._run.seconds, "score": score}

    def play(self, position: object, seed: int, moves: int) -> list[tuple[Any, str]]:
        """Up to `moves` actions by the newest weights, each with its insight, encoded."""
        if self._player_steps != self._run.steps:
            self._renew_player()
        rules, played = self._rules, list[tuple[Any, str]]()
        state = rules.parse(position)
        while len(played) < moves and not rules.outcome(state) and not is_stalled(rules, state):
            decision = self._player.move(state, explain=True)
            insight = insight_to_json(decision.insight or Insight(), rules)
            insight.pop("tree", None)
            played.append((rules.action_to_json(decision.action), encode(insight).decode()))
            state = advance(rules, state, decision.action, seed)
        return played

    def save(self, path: str) -> None:
        try:
            self._run.save(Path(path))
        except OSError as error:
            raise InputError(f"the weights could not be saved: {error.strerror}") from None

    def _renew_player(self) -> None:
        """Goes through a real file, so that what plays here is what a saved agent will be."""
        header = self._run.header
        path = self._scratch / f"{header.steps}.npz"
        self.save(str(path))
        agent = Choice(header.game, header.agent, {WEIGHTS: str(path)}).create()
        self._player = Player(self._rules, agent, header.steps)
        self._player_steps = header.steps
        path.unlink()
