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

import click
import segno

from games.errors import InputError
from server import runtime
from server.addresses import local_url, shared_urls
from server.config import Config
from server.factory import create_app
from server.storage.folder_lock import exclusive_use

_POLL_SECONDS = 0.1
_GC_THRESHOLDS = 10_000, 1, 1
"""Nearly all that a step allocates is freed without the collector, so it runs seldom.

A closed room needs a full run, and with the usual last two numbers it would wait hours for one.
"""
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
        url = local_url(config)
        if leave_note:
            leave_note(url)
        app = create_app(config)
        services = app.extensions["pentacade"]
        stack.enter_context(services.closing)
        stopping: list[int] = []
        # Only a flag: an exception raised from here would land in whichever green thread happens to run.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: stopping.append(number))
        shared = shared_urls(config)
        services.address = shared[0] if shared else None
        _announce(url, shared, services.host_key.key)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        gc.freeze()  # The collector need never again walk what was imported, which pauses every room.
        gc.set_threshold(*_GC_THRESHOLDS)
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


def _announce(url: str, shared: list[str], key: str) -> None:
    click.echo(f"Pentacade is at {url}  (Ctrl-C stops it)")
    click.echo(f"To stop or delete anybody's runs, as the host, open {url}host?key={key}")
    if shared:
        address, *others = shared
        click.echo(f"Other devices on this network can open {address}")
        if others:
            click.echo(f"If they cannot, try {' or '.join(others)}")
        code = io.StringIO()
        segno.make(address, micro=False).terminal(code, compact=True, border=2)
        with suppress(UnicodeEncodeError):  # Some terminals have no block characters.
            click.echo(code.getvalue())
