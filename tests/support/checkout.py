"""A copy of the product's files, to change or to build without touching the checkout."""

import shutil

from tests.support.command import ROOT

FOLDERS = ("games", "ai", "server", "static", "templates")
FILES = ("app.py", "pentacade.py", "pyproject.toml", "requirements.txt", "README.md")


def copy_checkout(target, *more_folders):
    for folder in (*FOLDERS, *more_folders):
        shutil.copytree(ROOT / folder, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in FILES:
        shutil.copy(ROOT / file, target)
    return target
