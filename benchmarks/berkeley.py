"""UC Berkeley's Pac-Man mazes, which may be measured against but not shipped."""

import os
from pathlib import Path

import click


def berkeley_mazes() -> dict[str, Path]:
    """Every maze in the folder that PENTACADE_BERKELEY names, by name."""
    folder = Path(os.environ.get("PENTACADE_BERKELEY", ""))
    if mazes := {path.stem: path for path in sorted(folder.glob("layouts/*.lay"))}:
        return mazes
    raise click.UsageError("set PENTACADE_BERKELEY to a folder that holds Berkeley's layouts/*.lay")


def berkeley_maze(name: str) -> Path:
    if path := berkeley_mazes().get(name):
        return path
    raise click.UsageError(f"the folder that PENTACADE_BERKELEY names has no layouts/{name}.lay")
