"""Where the arcade keeps things on the user's machine."""

import os
from pathlib import Path

import platformdirs

CODE_FOLDER = Path(__file__).parents[1]
"""Holds the `ai` and `games` packages, in a checkout or where they are installed."""
MODULE_PREFIX = __name__.rpartition(".")[0].removesuffix("ai")
"""Comes before those packages' names: nothing in a checkout, and `pentacade.` once installed."""
IMPORT_FOLDER = CODE_FOLDER.parent if MODULE_PREFIX else CODE_FOLDER
"""What a process needs on its path to import them."""


def data_folder() -> Path:
    """Returns where games, scores and saved weights are kept, unless `--data` names another folder."""
    return Path(os.environ.get("PENTACADE_DATA") or platformdirs.user_data_dir("pentacade", False))


def cache_folder() -> Path:
    """Returns where kernels and unpacked weights are kept. Whatever is deleted there is made again."""
    return Path(os.environ.get("PENTACADE_CACHE") or platformdirs.user_cache_dir("pentacade", False))


def kernel_folder() -> Path:
    return cache_folder() / "kernels"


def saved_weights_folder(data: Path, game: str, agent: str) -> Path:
    return data / "weights" / game / agent
