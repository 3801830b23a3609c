"""One training run: the loop that `pentacade train` and the lab share."""

from pathlib import Path
from time import perf_counter

from ai.spec import parse_spec
from ai.training.request import check_request, find_trainer
from ai.training.trainer import Progress
from ai.training.weights import Header, Weights, load_weights, save_weights
from games.errors import InputError
from games.rules import Settings

SLICE_SECONDS = 0.25
"""Slices this short keep progress moving and Ctrl-C prompt, and cost nothing that can be measured."""
MAX_SLICE_GROWTH = 4


def checkpoint_path(weights: Path) -> Path:
    return weights.with_name(weights.name + ".checkpoint")


def plan(game: str, spec: str, settings: Settings, seed: int) -> Header:
    """Checks a new run's request, and fills in its defaults."""
    agent, given = parse_spec(spec)
    return Header(**check_request(game, agent, given, settings, seed)._asdict())


def plan_resumption(
    game: str, spec: str, settings: Settings, seed: int | None, weights: Path
) -> tuple[Header, Weights]:
    """Carries on from a file's checkpoint, or else from the file. What is not given stays as it was."""
    agent, given = parse_spec(spec)
    find_trainer(game, agent)  # A misspelt name would otherwise be reported as a missing file.
    checkpoint = checkpoint_path(weights)
    if not checkpoint.exists() and not weights.exists():
        raise InputError(f"there is nothing to resume: {weights} does not exist")
    if weights.exists():
        load_weights(weights, game, agent)  # It is about to be written over, so it had better be ours.
    resumed = load_weights(checkpoint if checkpoint.exists() else weights, game, agent)
    earlier = resumed.header
    request = check_request(
        game,
        agent,
        {**earlier.parameters, **given},
        {**earlier.settings, **settings},
        earlier.seed if seed is None else seed,
    )
    return Header(**request._asdict(), steps=earlier.steps, seconds=earlier.seconds), resumed


class Run:
    def __init__(self, header: Header, resumed: Weights | None = None) -> None:
        self._header = header
        self.steps = header.steps
        self.seconds = header.seconds
        self.trainer = find_trainer(header.game, header.agent)(**header.parameters)
        self.trainer.begin(header.settings, header.seed, resumed)
        self._slice = 1

    @property
    def header(self) -> Header:
        return self._header.model_copy(update={"steps": self.steps, "seconds": round(self.seconds, 3)})

    def advance(self, most: int | None = None) -> Progress:
        """Trains for one short slice, of no more than about `most` steps."""
        began = perf_counter()
        progress = self.trainer.advance(min(self._slice, most or self._slice))
        seconds = perf_counter() - began
        self.steps += progress.steps
        self.seconds += seconds
        growth = min(MAX_SLICE_GROWTH, SLICE_SECONDS / max(seconds, 1e-9))
        self._slice = max(1, round(max(1, progress.steps) * growth))
        return progress

    def save(self, path: Path) -> None:
        """Writes the weights that an agent plays with."""
        save_weights(path, self.header, self.trainer.weights())

    def save_checkpoint(self, weights: Path) -> None:
        # Checkpoints can be gigabytes and are written often, so they are not compressed.
        save_weights(checkpoint_path(weights), self.header, self.trainer.checkpoint(), compress=False)
