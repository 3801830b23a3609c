"""What one run of the server is told, and the limits that it keeps."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path

EVERY_ADDRESS = ("0.0.0.0", "::", "")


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
    agent_game_bytes: int = 500 * 10**6
    """What the games in which no person moved may fill, together."""
    lease_seconds: float = 4
    """How long a server may be silent before others take over its rooms and jobs."""


SHARED_LIMITS = Limits(rooms=600, sockets=1800)
"""Those of one server among several, which must have space for the players of another that stops."""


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
    database: str | None = None
    """The URL of a PostgreSQL database that other servers may share, in place of SQLite in `data`."""
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers play the arena's and the ladders' games."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
