"""Agents play game after game for as long as somebody watches, and nothing is stored."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from games.chance import new_seed
from games.engine.events import Ask, Effect
from games.engine.live_game import Over, Request, Seat
from games.engine.step import begin
from games.game import Game
from games.match import Match, opening
from games.rules import Settings, is_stalled
from server import runtime
from server.live.runner import OpenAgent, Runner, now

_RETRY_SECONDS = 30


class AutoPlay:
    def __init__(
        self,
        game: Game,
        settings: Settings,
        agents: Sequence[str],
        open_agent: OpenAgent,
        on_change: Callable[[], None],
        *,
        rest_seconds: float,
        min_move_ticks: int = 0,
        explain: bool = False,
    ) -> None:
        self._game, self._settings, self._open_agent, self._on_change = game, settings, open_agent, on_change
        self._seats = [Seat(None, agent, ai=True) for agent in agents]
        self._rest_seconds, self._min_move_ticks, self._explain = rest_seconds, min_move_ticks, explain
        self._is_watched = self._is_resting = False
        self.is_outdated = False
        """Set it to have the next move made by a fresh agent."""
        self.runner = self._new_runner()

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self.runner.attend(is_watched, self._explain)

    def close(self) -> None:
        self.runner.close()

    def on_step(self, runner: Runner, effects: Sequence[Effect]) -> None:
        live = runner.live
        if self.is_outdated and any(isinstance(effect, Ask) for effect in effects):
            self.is_outdated = False
            runner.close_agents()
        if (isinstance(live.phase, Over) or live.notice) and not self._is_resting:
            self._is_resting = True
            has_failed = live.notice and not is_stalled(self._game.rules, live.match.state)
            runtime.spawn(self._play_again, _RETRY_SECONDS if has_failed else self._rest_seconds)

    def on_frame(self, runner: Runner) -> None:
        self._on_change()

    def on_print(self, runner: Runner, request: Request, text: str) -> None:
        """Built-in agents print nothing."""

    def _new_runner(self) -> Runner:
        rules, seed = self._game.rules, new_seed()
        match = Match.begin(rules, opening(rules, seed, **self._settings), seed)
        live = begin(self._game, match, self._seats, now())
        # Agents that move at once are compared at one rate, whatever their own.
        if (usual := live.driver.pace(match.state)) < self._min_move_ticks or live.other:
            live = replace(live, pace=max(usual, self._min_move_ticks))
        return Runner(live, self._open_agent, self)

    def _play_again(self, seconds: float) -> None:
        runtime.sleep(seconds)
        if not self.runner.closed:
            self.runner.close()
            self.runner, self._is_resting = self._new_runner(), False
            self.watch(self._is_watched)
