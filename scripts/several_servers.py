"""Starts PostgreSQL, several servers and nginx on this machine, until Ctrl-C.

Any other option goes to each `pentacade serve`, such as --agents or --allow-origin.
"""

import argparse
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[0] = str(ROOT)

from scripts.nginx import nginx  # noqa: E402
from scripts.postgresql import PostgreSQL  # noqa: E402

_CONNECTIONS_A_SERVER = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="where the database is kept; it is made if need be")
    parser.add_argument("--servers", type=int, default=2, help="about one for every two cores (default: 2)")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: 8000)")
    options, for_serve = parser.parse_known_args()
    if options.servers < 1:
        parser.error("--servers should be at least 1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            connections = str(20 + _CONNECTIONS_A_SERVER * options.servers)
            database = stack.enter_context(
                PostgreSQL(options.folder / "postgresql", max_connections=connections)
            )
            flags = ["--database", database.url(), "--data", str(options.folder / "data"), *for_serve]
            servers = [_start_server(stack, flags) for _ in range(options.servers)]
            ports = [_port_of(server) for server in servers]
            port = stack.enter_context(nginx(ports, options.host, options.port))
            print(f"Pentacade is at http://{options.host}:{port}/  (Ctrl-C stops it)")
            for server, own_port in zip(servers, ports, strict=True):
                print(f"A server is on port {own_port} (process {server.pid})")
            print(f"The database is {database.url()}", flush=True)
            for server, own_port in zip(servers, ports, strict=True):
                _pass_on_output(server, own_port, port)
            while any(server.poll() is None for server in servers):
                time.sleep(1)
            sys.exit("Every server has stopped.")
    except OSError as error:
        parser.exit(2, f"Error: {error}\n")


def _start_server(stack: ExitStack, flags: list[str]) -> subprocess.Popen[str]:
    command = [
        sys.executable,
        str(ROOT / "app.py"),
        "serve",
        "--no-browser",
        "--port",
        "0",
        "--behind-proxy",
        *flags,
    ]
    # In a session of its own, so that Ctrl-C reaches only this script, which stops the parts in order.
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    stack.enter_context(server)
    stack.callback(server.terminate)
    return server


def _port_of(server: subprocess.Popen[str]) -> int:
    assert server.stdout
    if found := re.search(r":(\d+)/", server.stdout.readline()):
        return int(found[1])
    raise OSError("a server did not start")


def _pass_on_output(server: subprocess.Popen[str], own_port: int, public_port: int) -> None:
    """Prints what else a server says, such as the host's link, with nginx's port in place of its own."""

    def copy() -> None:
        for line in server.stdout or ():
            print(line.replace(f":{own_port}/", f":{public_port}/"), end="", flush=True)

    threading.Thread(target=copy, daemon=True).start()


if __name__ == "__main__":
    main()
