"""The run that a visitor has open in the lab: what their pages show of it, and the game that it plays."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic

from games.registry import find_game
from server import runtime
from server.agents.remote import RemoteAgent
from server.clients import current_source
from server.errors import Unavailable
from server.jobs.training import Training
from server.live.autoplay import AutoPlay
from server.live.frames import NULL, Client, encode
from server.services import Services
from server.storage.lab_runs import LabRun, load_files

_CURVE_SECONDS = 0.25
_MIN_MOVE_TICKS = 60
_REST_SECONDS = 0.8


class OpenRun:
    def __init__(
        self, services: Services, run: LabRun, pages: list[Client], on_end: Callable[[], None]
    ) -> None:
        """`pages` is kept up to date by the caller. `on_end` follows each spell of training."""
        stored = services.database.browse(partial(load_files, key=run.id)) if run.steps else None
        try:
            self._weights = Path(tempfile.mkdtemp(prefix="pentacade-lab-"), "newest.npz")
            if stored:
                runtime.off_hub(self._weights.write_bytes, stored.weights)
        except OSError as error:
            raise Unavailable(f"the lab cannot write its working files: {error.strerror}") from None
        self.run, self.pages, self.source = run, pages, current_source.get()
        self.pace: float | None = None
        self.training: Training | None = None
        """The latest spell, which may have ended."""
        self.queued_at: float | None = None
        """Set while it waits for a place in the lab."""
        self.ahead = 0
        """The runs that get a place before it."""
        self._services, self._on_end = services, on_end
        self._board: AutoPlay | None = None
        self._board_steps, self._curve_due, self._closed = 0, 0.0, False
        card = {"id": run.id, **run.request._asdict()}
        self._large = {"card": encode(card), "curve": encode([]), "scene": NULL, "thought": NULL}
        self._show_weights(run.steps)

    @property
    def under_way(self) -> Training | None:
        return self.training if self.training and not self.training.has_ended else None

    def train(self) -> None:
        self.queued_at = None
        self.training = Training(self._services, self.run, self._weights, self.pace, self._follow)
        self.publish()

    def attend(self) -> None:
        """Takes note that a page has come or gone."""
        if self._board:
            self._board.watch(bool(self.pages))
        self._curve_due = 0
        self.publish()

    def close(self) -> None:
        self._closed = True
        if self.under_way:
            self.under_way.abandon()
        if self._board:
            self._board.close()
        shutil.rmtree(self._weights.parent, ignore_errors=True)

    def publish(self) -> None:
        training = self.training
        status = "waiting" if self.queued_at else training.status if training else "stopped"
        if self._closed or not self.pages:
            return
        if monotonic() >= self._curve_due:
            self._large = self._large | {"curve": encode(self.run.curve)}
            self._curve_due = monotonic() + _CURVE_SECONDS
        fields = {"status": status, "error": training and training.error, "pace": self.pace}
        fields |= {"steps": self.run.steps, "ahead": self.ahead}
        fields["stored_steps"] = training.stored_steps if training else self.run.steps
        for page in self.pages:
            page.frames.show(fields, self._large)

    def _follow(self) -> None:
        assert self.training
        self._show_weights(self.training.written_steps)
        if self.training.status != "training":
            self._curve_due = 0
        if self.training.has_ended:
            if self.run.steps != self.training.stored_steps:  # It failed, and goes on from its checkpoint.
                self.run.steps = self.training.stored_steps
                self.run.curve = [point for point in self.run.curve if point[0] <= self.run.steps]
            self._on_end()
        self.publish()

    def _show_weights(self, steps: int) -> None:
        """The board plays from a real file, so that what plays here is what a saved agent will be."""
        if steps == self._board_steps or self._closed:
            return
        self._board_steps, request = steps, self.run.request
        if self._board:
            self._board.is_outdated = True
            return
        self._board = AutoPlay(
            find_game(request.game),
            request.settings,
            [request.agent],
            self._open_agent,
            self._show_board,
            rest_seconds=_REST_SECONDS,
            min_move_ticks=_MIN_MOVE_TICKS,
            explain=True,
        )
        self._board.watch(bool(self.pages))

    def _open_agent(self, name: str, seed: int) -> RemoteAgent:
        catalogue = self._services.catalogue
        return RemoteAgent(
            catalogue, catalogue.with_weights(self.run.request.game, name, self._weights), seed
        )

    def _show_board(self) -> None:
        if self._board:
            runner = self._board.runner
            shown = {"scene": runner.encode_scene(), "thought": runner.scene.thought(runner.live, None)}
            self._large = self._large | shown
            self.publish()
