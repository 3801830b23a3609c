"""Runs `pentacade` as a user does."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def command_line(*arguments, root=ROOT):
    return [sys.executable, str(root / "app.py"), *map(str, arguments)]


def pentacade(*arguments, root=ROOT, cwd=None):
    return subprocess.run(
        command_line(*arguments, root=root), cwd=cwd, capture_output=True, text=True, timeout=400
    )
