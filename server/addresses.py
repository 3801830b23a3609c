"""The addresses at which the server can be reached."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from server.config import EVERY_ADDRESS, Config, is_loopback

_VIRTUAL_NETWORKS = tuple(map(IPv4Network, ("172.16.0.0/12", "192.168.56.0/24", "100.64.0.0/10")))
"""Where containers, VirtualBox and Tailscale usually get their addresses."""
_ELSEWHERE = ("192.0.2.1", 9)
"""Reserved for documentation, so only the default route leads there."""


def local_url(config: Config) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    return _url(host, config.port)


def shared_urls(config: Config) -> list[str]:
    """Returns where other devices may find the server, the likeliest first."""
    if config.host not in EVERY_ADDRESS:
        return [] if is_loopback(config.host) else [_url(config.host, config.port)]
    if config.host == "::" and not socket.has_dualstack_ipv6():
        return []
    return [_url(str(address), config.port) for address in _own_addresses()]


def default_route_address() -> str | None:
    """Asks the system which address it would send from. Connecting a datagram socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)
        return str(probe.getsockname()[0])
    return None


def _own_addresses() -> list[IPv4Address]:
    entries = [each for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4]
    # A VPN may hold the default route, but its end of a tunnel is alone in its network.
    is_tunnel = {IPv4Address(each.ip): each.network_prefix >= 31 for each in entries}
    routed = default_route_address()

    def unlikeliness(address: IPv4Address) -> tuple[bool, ...]:
        is_virtual = any(address in network for network in _VIRTUAL_NETWORKS)
        return is_tunnel[address], str(address) != routed, is_virtual, not address.is_private

    return sorted(
        (each for each in is_tunnel if not (each.is_loopback or each.is_link_local)), key=unlikeliness
    )


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
