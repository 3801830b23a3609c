"""Runs an nginx of one's own, with the configuration in deploy/nginx.conf."""

from __future__ import annotations

import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

SITE = Path(__file__).resolve().parent.parent / "deploy" / "nginx.conf"

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
_MAIN = """
daemon off;
pid nginx.pid;
error_log error.log;
worker_rlimit_nofile 16384;
events {{ worker_connections 8192; }}
http {{
    access_log off;
    {temporary}
    {site}
}}
"""


def installed_nginx() -> str | None:
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def nginx(server_ports: Sequence[int], host: str = "127.0.0.1", port: int = 0) -> Iterator[int]:
    """Spreads requests over the servers at these ports of loopback. Yields its own port; 0 picks one."""
    program = installed_nginx()
    if program is None:
        raise OSError("nginx is not installed; on Debian: apt install nginx")
    with socket.create_server((host, port)) as trial:
        port = trial.getsockname()[1]
    site = SITE.read_text(encoding="utf-8")
    examples = re.findall(r"    server 127.*\n", site)
    servers = "".join(re.sub(r":\d+", f":{each}", examples[0]) for each in server_ports)
    site = site.replace("".join(examples), servers)
    site = site.replace("listen 80;", f"listen {host}:{port};")
    temporary = " ".join(f"{name}_temp_path {name};" for name in _TEMPORARY)
    with tempfile.TemporaryDirectory(prefix="pentacade-nginx-") as name:
        folder = Path(name)
        folder.chmod(0o755)  # Under root, its workers run as another user.
        (folder / "nginx.conf").write_text(_MAIN.format(temporary=temporary, site=site), encoding="utf-8")
        with subprocess.Popen([program, "-p", name, "-c", "nginx.conf"], start_new_session=True) as process:
            try:
                while not (folder / "nginx.pid").exists():
                    if process.poll() is not None:
                        raise OSError("nginx did not start")
                    time.sleep(0.02)
                yield port
            finally:
                process.terminate()
