"""Runs a PostgreSQL of one's own from the system's programs. Only its socket file leads to it."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

USER = "pentacade"


def installed_postgresql() -> Path | None:
    """Returns the folder of the server's programs, which Debian keeps off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = shutil.which("initdb") or (debian[-1] if debian else None)
    return Path(found).resolve().parent if found else None


class PostgreSQL:
    """Keeps its files in `folder`, and makes them if need be. `settings` are those of postgresql.conf."""

    def __init__(self, folder: Path, **settings: str) -> None:
        programs = installed_postgresql()
        if programs is None:
            raise OSError("PostgreSQL is not installed; on Debian: apt install postgresql")
        self._programs, self.folder, self._settings = programs, folder.absolute(), settings
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._sockets = Path(tempfile.mkdtemp(prefix="pentacade-postgresql-"))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._user:
            shutil.chown(folder, self._user)
            shutil.chown(self._sockets, self._user)
        if not (folder / "PG_VERSION").exists():
            quick = ["--no-sync"] if settings.get("fsync") == "off" else []
            self._run(
                "initdb", "-D", self.folder, "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", *quick
            )

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://{USER}@/{database}?host={self._sockets}"

    def start(self) -> None:
        settings = {"listen_addresses": "", "unix_socket_directories": self._sockets, **self._settings}
        options = " ".join(f"-c {name}='{value}'" for name, value in settings.items())
        self._run("pg_ctl", "start", "-D", self.folder, "-l", self.folder / "log.txt", "-o", options)

    def stop(self, mode: str = "fast") -> None:
        self._run("pg_ctl", "stop", "-D", self.folder, "-m", mode)

    def __enter__(self) -> PostgreSQL:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if (self.folder / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._sockets, ignore_errors=True)

    def _run(self, program: str, *arguments: object) -> None:
        command = [str(self._programs / program), *map(str, arguments)]
        result = subprocess.run(command, user=self._user, cwd=self._sockets, capture_output=True, text=True)
        if result.returncode:
            raise OSError(f"{program} failed in {self.folder}: {result.stderr.strip()}")
