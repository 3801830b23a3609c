"""Runs `pentacade` as a user does, or more quickly in this process."""

import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from app import commands

ROOT = Path(__file__).parents[2]


def command_line(*arguments, root=ROOT):
    return [sys.executable, str(root / "app.py"), *map(str, arguments)]


def pentacade(*arguments, root=ROOT, cwd=None):
    return subprocess.run(
        command_line(*arguments, root=root), cwd=cwd, capture_output=True, text=True, timeout=400
    )


def invoke(*arguments):
    """Click's result. An InputError is raised, where the real command would exit 2."""
    return CliRunner().invoke(commands, [str(each) for each in arguments], catch_exceptions=False)
