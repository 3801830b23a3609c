"""The address that other devices are told. No test listens beyond loopback, so the adapters are made up."""

import socket

import ifaddr
import pytest

from server import addresses, runtime
from server.config import Config
from tests.support.server import Server


@pytest.mark.parametrize(
    ("host", "own", "routed", "expected"),
    [
        ("127.0.0.1", ["192.168.1.7"], None, []),
        ("0.0.0.0", ["127.0.0.1", "169.254.0.9"], None, []),
        (
            "0.0.0.0",
            ["172.17.0.1", "192.168.56.1", "10.0.0.7"],
            None,
            ["10.0.0.7", "172.17.0.1", "192.168.56.1"],
        ),
        ("0.0.0.0", ["192.168.99.1", "172.20.4.2"], "172.20.4.2", ["172.20.4.2", "192.168.99.1"]),
        ("0.0.0.0", ["10.8.0.2/32", "192.168.1.7"], "10.8.0.2", ["192.168.1.7", "10.8.0.2"]),
        ("fd00::7", [], None, ["[fd00::7]"]),
    ],
)
def test_the_default_route_s_address_comes_first(monkeypatch, tmp_path, host, own, routed, expected):
    ips = [ifaddr.IP(ip, int(prefix or 24), "net") for ip, _, prefix in (each.partition("/") for each in own)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("net", "net", ips)])
    monkeypatch.setattr(addresses, "default_route_address", lambda: routed)
    assert addresses.shared_urls(Config(tmp_path, host)) == [f"http://{each}:8000/" for each in expected]


@pytest.mark.parametrize("has_both", [True, False])
def test_every_ipv6_address_is_announced_as_ipv4_only_if_it_takes_that_too(monkeypatch, tmp_path, has_both):
    asked = {}

    def create_server(_address, **options):
        asked.update(options)
        return socket.socket()

    adapter = ifaddr.Adapter("net", "net", [ifaddr.IP("192.168.1.7", 24, "net")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(addresses, "default_route_address", lambda: None)
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: has_both)
    monkeypatch.setattr(socket, "create_server", create_server)
    runtime.listen("::", 8000).close()
    assert asked["dualstack_ipv6"] == bool(addresses.shared_urls(Config(tmp_path, "::"))) == has_both


def test_the_terminal_and_the_lobby_show_the_address_and_its_code(tmp_path, visitor):
    prelude = (
        "import server.launch\nserver.launch.shared_urls = lambda _: ['http://classroom.test/', 'http://b/']"
    )
    with Server(tmp_path, prelude=prelude) as server:
        for page in ("/", "/play/tictactoe"):
            assert "http://classroom.test/" in server.visitor().get(page).text
        assert "<svg" in server.visitor().get("/app/qr.svg").text
        assert "can open http://classroom.test/" in server.log
        assert "try http://b/" in server.log
        assert "█" in server.log
    assert visitor.get("/app/qr.svg").status_code == 404
