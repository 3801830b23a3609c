"""Checks that the requirements install from wheels on each system and Python that the README names.

It needs the network and `pip install uv`, since pip cannot resolve for a system other than its own.
"""

import subprocess
import sys
from pathlib import Path

REQUIREMENTS = Path(__file__).parents[1] / "requirements.txt"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],
}


def resolve(system: str, python: str, *options: str) -> set[str]:
    target = ["--python-platform", system, "--python-version", python]
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"]
    result = subprocess.run([*command, *target, *options, REQUIREMENTS], capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{system}, Python {python}: {result.stderr}")
    return set(result.stdout.splitlines())


def main() -> int:
    failures = 0
    for system, pythons in SYSTEMS.items():
        for python in pythons:
            # Left to itself, pip takes the newest release even if it then has to compile it.
            from_source = resolve(system, python) - resolve(system, python, "--only-binary", ":all:")
            print(f"{system}, Python {python}: {', '.join(sorted(from_source)) or 'all wheels'}", flush=True)
            failures += bool(from_source)
    return failures


if __name__ == "__main__":
    sys.exit(main())
