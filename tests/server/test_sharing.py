"""The address that other devices are told. No test listens beyond loopback, so the adapters are made up."""

import ifaddr
import pytest

from server.config import Config
from server.launch import shared_address
from tests.support.server import Server


@pytest.mark.parametrize(
    ("host", "addresses", "expected"),
    [
        ("127.0.0.1", ["192.168.1.7"], None),
        ("0.0.0.0", ["127.0.0.1", "169.254.0.9"], None),
        ("0.0.0.0", ["127.0.0.1", "172.17.0.1", "192.168.1.7"], "http://192.168.1.7:8000/"),
        ("0.0.0.0", ["172.20.4.2"], "http://172.20.4.2:8000/"),
        ("fd00::7", [], "http://[fd00::7]:8000/"),
    ],
)
def test_the_address_is_that_of_the_local_network(monkeypatch, tmp_path, host, addresses, expected):
    adapters = [ifaddr.Adapter("net", "net", [ifaddr.IP(address, 24, "net")]) for address in addresses]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert shared_address(Config(tmp_path, host)) == expected


def test_the_terminal_and_the_lobby_show_the_address_and_its_code(tmp_path, visitor):
    prelude = "import server.launch\nserver.launch.shared_address = lambda config: 'http://classroom.test/'"
    with Server(tmp_path, prelude=prelude) as server:
        for page in ("/", "/play/tictactoe"):
            assert "http://classroom.test/" in server.visitor().get(page).text
        assert "<svg" in server.visitor().get("/app/qr.svg").text
        assert "can open http://classroom.test/" in server.log
        assert "█" in server.log
    assert visitor.get("/app/qr.svg").status_code == 404
