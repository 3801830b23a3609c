"""An invitation that crosses a network: plain HTTP and not loopback, so the page is no secure context.

The two hosts are network namespaces of the test's own, joined to each other and to nothing else.
"""

import shlex
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from scripts.chromium import installed_chromium, launch
from tests.support.browser import PHONE, Play, expect_on_screen, new_visitor
from tests.support.command import ROOT

ARCADE_IP, FRIEND_IP, PORT = "10.0.0.1", "10.0.0.2", 5000


class Host:
    """A network namespace, which lasts until `closing` closes the pipe of the `cat` that holds it."""

    def __init__(self, closing, *maker):
        self._closing = closing
        command = [*maker, "--net", "sh", "-c", "echo; exec cat"]
        holder = closing.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        assert holder.stdout.readline(), "unshare was refused"
        self.pid = holder.pid
        self.enter = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]

    def ip(self, *commands):
        subprocess.run([*self.enter, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def serve(self, data):
        flags = ["--no-browser", "--host=0.0.0.0", f"--port={PORT}", f"--data={data}"]
        command = [*self.enter, sys.executable, "app.py", "serve", *flags]
        server = self._closing.enter_context(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE))
        self._closing.callback(server.terminate)
        assert b"Pentacade is at" in server.stdout.readline()

    def browser(self, playwright, script):
        chromium = installed_chromium() or playwright.chromium.executable_path
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.enter, chromium])} "$@"\n')
        script.chmod(0o700)
        return self._closing.enter_context(launch(playwright, str(script)))


@pytest.fixture
def hosts():
    with ExitStack() as closing:
        arcade = Host(closing, "unshare", "--map-root-user")
        friend = Host(closing, *arcade.enter, "unshare")
        arcade.ip(f"link add name lan type veth peer name lan netns {friend.pid}")
        for host, address in [(arcade, ARCADE_IP), (friend, FRIEND_IP)]:
            host.ip("link set lo up", f"address add {address}/24 dev lan", "link set lan up")
        yield arcade, friend


@pytest.fixture
def open_page(hosts, playwright, console, tmp_path):
    with ExitStack() as listening:

        def open_on(host, **device):
            browser = host.browser(playwright, tmp_path / str(host.pid))
            context = new_visitor(browser, f"http://127.0.0.1:{PORT}", **device)
            listening.enter_context(console.listening(context))
            return context.new_page()

        yield open_on


def test_a_friend_on_another_host_joins_plays_and_shares(hosts, open_page, tmp_path):
    shared = f"http://{ARCADE_IP}:{PORT}"
    hosts[0].serve(tmp_path / "data")
    page, phone = open_page(hosts[0]), open_page(hosts[1], **PHONE)
    inviter = Play.visit(page, "/play/tictactoe?opponent=friend")
    link = page.get_by_label("Invitation link").input_value()
    assert link.startswith(f"{shared}/play/")

    friend = Play.visit(phone, link)
    assert (
        phone.evaluate("[isSecureContext, 'clipboard' in navigator, 'keyboard' in navigator]") == [False] * 3
    )
    inviter.mark(4)
    friend.cells.first.tap()
    inviter.until(lambda frame: frame["position"]["cells"] == "O___X____")

    friend.button("Agent and thinking").tap()
    friend.button("Watch link").tap()
    expect_on_screen(phone.get_by_label("Link to copy"))
    expect(phone.get_by_label("Link to copy")).to_have_value(f"{shared}/watch/{friend.room['id']}")
