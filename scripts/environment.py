"""Makes the checkout's own virtual environment. Standard library only, since nothing else is there yet."""

from __future__ import annotations  # So that too old a Python gets as far as being told so.

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def prepare(requirements: str) -> Path:
    """The environment's Python, with that requirements file installed. Quick when nothing has changed."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Pentacade needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not succeeds([str(PYTHON), "-c", "import pip"]):
        _create()

    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt"))))
    stamp = FOLDER / f"{requirements}.installed"
    if not stamp.exists() or stamp.read_text() != wanted.hexdigest():
        print(f"Installing {requirements}. This takes a minute, once.", flush=True)
        if not _install(requirements):
            sys.exit("The installation failed; pip says why above. Run this again once that is mended.")
        stamp.write_text(wanted.hexdigest())
    return PYTHON


def succeeds(command: list[str], timeout: float = 600) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=True, timeout=timeout).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _install(requirements: str) -> bool:
    """uv takes a fraction of pip's time, but does not read pip's settings, such as a school's own index."""
    install = ["pip", "install", "--quiet", "-r", requirements]
    if shutil.which("uv") and succeeds(["uv", *install, "--python", str(PYTHON)]):
        return True
    return not subprocess.run(
        [str(PYTHON), "-m", *install, "--disable-pip-version-check"], cwd=ROOT
    ).returncode


def _create() -> None:
    print(f"Making a virtual environment in {FOLDER}", flush=True)
    try:
        venv.create(FOLDER, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot make the environment: {error}\nOn Debian or Ubuntu, install python3-venv first.")
