"""Gets the development tools and runs every check. Arguments go to pytest.

Without Node, a browser or PostgreSQL it runs the rest and says what it left out.
With CI set, that is a failure.
"""

from __future__ import annotations  # So that too old a Python gets as far as being told so.

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.chromium import installed_chromium
from scripts.environment import ROOT, prepare, succeeds
from scripts.firefox import installed_firefox
from scripts.nginx import installed_nginx
from scripts.postgresql import installed_postgresql

BROWSER_TESTS = "tests/browser"
BROWSER_PROCESSES = 2
"""Each starts a browser and a server of its own."""
MOST_TEST_PROCESSES = 4


def main() -> None:
    python = prepare("requirements-dev.txt")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The tests already have a process for each core.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or hundreds of processes would each compile the source.
    checks = {
        # Or each test process, and each server that it starts, would compile them for itself.
        "kernels": [str(python), "-m", "scripts.compile_kernels"],
        "mypy": [str(python), "-m", "mypy"],
        # Likewise the bytecode of the tests, and of all that they import.
        "collection": [str(python), "-m", "pytest", "--collect-only", "-qq"],
        "ruff": [str(python), "-m", "ruff", "check", "."],
        "formatting": [str(python), "-m", "ruff", "format", "--check", "."],
        "imports": [str(python.with_name("lint-imports")), "--no-cache"],
    }
    left_out = []
    unwanted = []  # Parts of the names of tests that cannot run.
    processes = min((os.cpu_count() or 1) + 1, MOST_TEST_PROCESSES)  # At any moment, some tests are waiting.
    tests = [str(python), "-m", "pytest", "-q", "--dist=loadfile", "--no-loadscope-reorder"]

    if npx := _get_node_tools():
        checks["prettier"] = [npx, "--no-install", "prettier", "--check", "static", "tests/sixth_game"]
        checks["eslint"] = [npx, "--no-install", "eslint", "."]
        checks["tsc"] = [npx, "--no-install", "tsc"]
    else:
        left_out.append("prettier, eslint, tsc and the tests that need Node.js")
        unwanted += ["test_axe_", "in_javascript"]
    if not (has_browser := _get_browser(python)):
        left_out.append("the browser tests, which need Chromium (set PENTACADE_CHROMIUM to name one)")
        tests.append(f"--ignore={BROWSER_TESTS}")
    if not (installed_firefox() and shutil.which("geckodriver")):
        left_out.append("the tests in Firefox, which need it and geckodriver on the PATH")
        tests.append(f"--ignore={BROWSER_TESTS}/test_firefox.py")
    if not _can_make_hosts():
        left_out.append("the invitation from a second host, which needs Linux's user namespaces and iproute2")
        tests.append(f"--ignore={BROWSER_TESTS}/test_second_host.py")
    if not (installed_postgresql() and installed_nginx()):
        left_out.append("the tests on PostgreSQL and of several servers, which need PostgreSQL and nginx")
        unwanted += ["postgresql", "several_servers"]
    if unwanted:
        tests += ["-k", " and ".join(f"not {part}" for part in unwanted)]
    if left_out and os.environ.get("CI"):
        sys.exit(f"CI may leave nothing out, but cannot run {'; '.join(left_out)}.")

    with ThreadPoolExecutor(processes) as threads:
        passed = dict(zip(checks, threads.map(_run, checks, checks.values()), strict=True))
        runs = {"tests": [*tests, f"--numprocesses={processes}", *sys.argv[1:]]}
        if has_browser and not sys.argv[1:]:
            runs["tests"].append(f"--ignore={BROWSER_TESTS}")
            runs["browser tests"] = [*tests, f"--numprocesses={BROWSER_PROCESSES}", BROWSER_TESTS]
        passed.update(zip(runs, threads.map(partial(_run, live=True), runs, runs.values()), strict=True))
    failed = [name for name in passed if not passed[name]]
    for part in left_out:
        print(f"Left out: {part}.")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")
    print("Every check that ran has passed." if left_out else "Every check has passed.")


def _run(name: str, command: list[str], live: bool = False) -> bool:
    """Returns whether the check passed. Unless its output is `live`, that is shown only for a failure."""
    began = time.monotonic()
    ended = subprocess.run(command, cwd=ROOT, capture_output=not live, text=True, errors="replace")
    passed = ended.returncode == 0
    output = "" if passed or live else ended.stdout + ended.stderr
    print(
        f"{output}== {name} {'passed' if passed else 'FAILED'} in {time.monotonic() - began:.0f} s",
        flush=True,
    )
    return passed


def _get_node_tools() -> str | None:
    npm, npx = shutil.which("npm"), shutil.which("npx")
    if not npm or not npx:
        return None
    installed = ROOT / "node_modules" / ".package-lock.json"
    fresh = installed.exists() and installed.stat().st_mtime >= (ROOT / "package-lock.json").stat().st_mtime
    return npx if fresh or succeeds([npm, "ci", "--no-audit", "--no-fund"]) else None


def _can_make_hosts() -> bool:
    return all(map(shutil.which, ("unshare", "nsenter", "ip"))) and succeeds(
        ["unshare", "--map-root-user", "--net", "ip", "link", "set", "lo", "up"]
    )


def _get_browser(python: Path) -> bool:
    if installed_chromium():
        return True
    print("Fetching Playwright's Chromium.", flush=True)
    launch = "from playwright.sync_api import sync_playwright as s\nwith s() as p: p.chromium.launch()"
    fetched = succeeds([str(python), "-m", "playwright", "install", "chromium"])
    return fetched and succeeds([str(python), "-c", launch])


if __name__ == "__main__":
    main()
