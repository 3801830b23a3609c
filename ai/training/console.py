"""Runs training in a terminal: progress, checkpoints, and a Ctrl-C that keeps what was learnt."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ai.saving import HeldError, check_writable, keep_earlier, write_or_divert, writing
from ai.terminal import command_text, plain_console, stop_requests
from ai.training.run import Run, checkpoint_path
from ai.training.weights import Header, Weights

CHECKPOINT_SECONDS = 20
MAX_CHECKPOINT_SHARE = 0.02
"""A large network takes a while to write, and so is written less often."""
LOG_SECONDS = 10


def train_in_terminal(
    header: Header, resumed: Weights | None, out: Path, steps: int | None, seconds: float | None
) -> None:
    console = plain_console()
    console.soft_wrap = True
    check_writable(out)
    check_writable(checkpoint_path(out))
    is_ours = resumed is not None

    def write(path: Path, with_weights: bool = True) -> None:
        nonlocal is_ours
        with writing(path):
            if not is_ours:
                keep_earlier(path, checkpoint_path(path))
            is_ours = True
            run.save_checkpoint(path)
            if with_weights:
                run.save(path)

    def save_checkpoint() -> None:
        with suppress(HeldError):  # The next one makes up for it.
            write(out, with_weights=False)

    console.print(f"Preparing {header.game} {header.agent}...")
    with stop_requests(once=True) as stop:
        run = Run(header, resumed)
        if steps is None and seconds is None:
            steps = run.trainer.default_steps
        _train(run, save_checkpoint, steps, seconds, stop, console)
        if stop.is_set() and run.steps == header.steps:
            console.print("Stopped before anything was learnt; nothing is written.")
            return
        out = write_or_divert(out, write)
    ending = "Stopped" if stop.is_set() else "Done"
    console.print(
        f"{ending} after {run.steps:,} {run.trainer.step_unit} in {run.seconds:,.1f} s. Wrote {out}"
    )
    settings = [part for name, value in header.settings.items() for part in ("--set", f"{name}={value}")]
    spec = f"{header.agent}:weights={out}"
    console.print(f"Try it: {command_text('bench', header.game, '--agent', spec, *settings)}")


def _train(
    run: Run,
    save_checkpoint: Callable[[], None],
    steps: int | None,
    seconds: float | None,
    stop: Event,
    console: Console,
) -> None:
    first_step, first_second = run.steps, run.seconds
    next_checkpoint, next_log = monotonic() + CHECKPOINT_SECONDS, monotonic() + 1
    score = ""
    columns = (BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)
        done = 0.0
        while done < 1 and not stop.is_set():
            progress = run.advance(steps and first_step + steps - run.steps)
            made, spent = run.steps - first_step, run.seconds - first_second
            done = made / steps if steps else spent / (seconds or 1)
            if progress.score is not None:
                score = f", {progress.score:,.1f} {run.trainer.score_unit}"
            line = f"{run.steps:,} {run.trainer.step_unit} ({made / max(spent, 1e-9):,.0f} a second){score}"
            bar.update(task, completed=done, description=line)
            if not console.is_terminal and (monotonic() >= next_log or done >= 1):
                console.print(f"{min(done, 1):4.0%} {line}")
                next_log = monotonic() + LOG_SECONDS
            if monotonic() >= next_checkpoint and done < 1:
                began = monotonic()
                save_checkpoint()
                next_checkpoint = monotonic() + max(
                    CHECKPOINT_SECONDS, (monotonic() - began) / MAX_CHECKPOINT_SHARE
                )
