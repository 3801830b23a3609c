"""What one run of the server is told, and the limits that it keeps."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Limits:
    rooms: int = 300
    rooms_per_visitor: int = 12
    rooms_assured: int = 60
    """An address may use more, but gives those back when the arcade is full."""
    sockets: int = 900
    sockets_per_visitor: int = 60
    sockets_assured: int = 120
    idle_seconds: float = 120
    """How long a room stays in memory with nobody in it."""
    move_seconds: float = 30
    own_move_seconds: float = 10
    warm_up_seconds: float = 600
    own_warm_up_seconds: float = 60
    game_moves: int = 1_000_000


@dataclass(frozen=True)
class Config:
    data: Path
    host: str = "127.0.0.1"
    port: int = 8000
    agents: Path | None = None
    allowed_origins: tuple[str, ...] = ()
    limits: Limits = Limits()
    trust: bool = False
    """Whether the agents of the `agents` folder run unconfined."""
    behind_proxy: bool = False
    """Whether a client's address is the last one in X-Forwarded-For."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
