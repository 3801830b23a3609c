"""Runs the server from its first listening socket to its last worker's end."""

import errno
import gc
import io
import logging
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from dataclasses import replace
from ipaddress import IPv4Address, IPv4Network

import click
import ifaddr
import segno

from games.errors import InputError
from server import runtime
from server.config import Config, is_loopback
from server.factory import create_app
from server.storage.folder_lock import exclusive_use

_EVERYWHERE = ("0.0.0.0", "::", "")
_CONTAINERS = IPv4Network("172.16.0.0/12")
"""Where containers and virtual machines usually get their addresses."""
_POLL_SECONDS = 0.1
_GC_ALLOCATIONS = 10_000
"""Between two runs of the collector. Nearly all that a step allocates is freed without it."""
_SWITCH_SECONDS = 0.001
"""The longest that the database's thread keeps the interpreter from the rooms."""


def launch(config: Config, open_browser: bool) -> None:
    logging.basicConfig(format="%(message)s")
    sys.setswitchinterval(_SWITCH_SECONDS)

    with ExitStack() as stack:
        # Servers on PostgreSQL keep no games in the folder, and so may share it.
        leave_note = None if config.database else stack.enter_context(exclusive_use(config.data))
        listener = _listen(config)
        config = replace(config, port=listener.getsockname()[1])
        url = _url("127.0.0.1" if config.host in _EVERYWHERE[::2] else config.host, config.port)
        if leave_note:
            leave_note(url)
        app = create_app(config)
        services = app.extensions["pentacade"]
        stack.enter_context(services.closing)
        stopping: list[int] = []
        # Only a flag: an exception raised from here would land in whichever green thread happens to run.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: stopping.append(number))
        services.address = shared_address(config)
        _announce(url, services.address)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        gc.freeze()  # The collector need never again walk what was imported, which pauses every room.
        gc.set_threshold(_GC_ALLOCATIONS)
        runtime.spawn(runtime.serve, listener, app)
        while not stopping:
            runtime.sleep(_POLL_SECONDS)


def _listen(config: Config) -> socket.socket:
    try:
        return runtime.listen(config.host, config.port, metered=True)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {config.port} is already in use; choose another with --port") from None
        raise InputError(f"cannot listen on {config.host}, port {config.port}: {error.strerror}") from None


def _announce(url: str, address: str | None) -> None:
    click.echo(f"Pentacade is at {url}  (Ctrl-C stops it)")
    if address:
        click.echo(f"Other devices on this network can open {address}")
        code = io.StringIO()
        segno.make(address, micro=False).terminal(code, compact=True, border=2)
        with suppress(UnicodeEncodeError):  # Some terminals have no block characters.
            click.echo(code.getvalue())


def shared_address(config: Config) -> str | None:
    host = _own_address() if config.host in _EVERYWHERE else config.host
    return None if host is None or is_loopback(host) else _url(host, config.port)


def _own_address() -> str | None:
    """This machine's likeliest address on the local network."""
    addresses = [
        IPv4Address(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4
    ]
    usable = [address for address in addresses if not (address.is_loopback or address.is_link_local)]
    best = min(usable, key=lambda address: (address in _CONTAINERS, not address.is_private), default=None)
    return str(best) if best else None


def _url(host: str, port: int) -> str:
    host = "::1" if host == "::" else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
