"""The statements behind leases, which only PostgreSQL runs. A lease whose server has no row is free."""

from collections.abc import Mapping, Sequence
from functools import cache

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Connection,
    Executable,
    any_,
    bindparam,
    delete,
    func,
    select,
    text,
)

from server.errors import Holder, Unavailable
from server.storage.schema import leases, servers
from server.storage.upserts import dialect_insert

_IS_FREE = leases.c.server.not_in(select(servers.c.id))
_IS_AMONG = (leases.c.server == bindparam("server")) & (
    leases.c.epoch == any_(bindparam("epochs", type_=ARRAY(BigInteger)))
)
_LOCK = select(leases.c.epoch).where(_IS_AMONG).with_for_update(read=True)
_RELEASE = delete(leases).where(_IS_AMONG)
_OTHER_HOLDER = (
    select(servers.c.id, servers.c.host, servers.c.port)
    .join(leases, leases.c.server == servers.c.id)
    .where(leases.c.name == bindparam("name"), servers.c.id != bindparam("server"))
)


def beat(
    connection: Connection, server: str, host: str | None, port: int
) -> tuple[list[tuple[str, int]], set[int]]:
    """Returns each other server with its count of beats, and the epochs of this one's leases.

    Without a `host`, the server is listed at the address from which it reaches the database.
    """
    address = host or func.coalesce(func.host(func.inet_client_addr()), "127.0.0.1")
    row = dialect_insert("postgresql", servers).values(id=server, host=address, port=port, beats=0)
    connection.execute(row.on_conflict_do_update(index_elements=["id"], set_={"beats": servers.c.beats + 1}))
    others = connection.execute(select(servers.c.id, servers.c.beats).where(servers.c.id != server))
    epochs = connection.scalars(select(leases.c.epoch).where(leases.c.server == server))
    return [(each.id, each.beats) for each in others], set(epochs)


def evict(connection: Connection, server: str, last_beat: int) -> None:
    """Frees a silent server's leases. One that is frozen in a transaction would keep its locks for ever."""
    connection.execute(
        text("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = :server"),
        {"server": server},
    )
    connection.execute(delete(servers).where(servers.c.id == server, servers.c.beats == last_beat))


def other_holder(connection: Connection, name: str, server: str) -> Holder | None:
    row = connection.execute(_OTHER_HOLDER, {"name": name, "server": server}).first()
    return Holder(*row) if row else None


def record(connection: Connection, server: str, epochs: Mapping[str, int]) -> None:
    """Takes those of the leases that are free. `epochs` is by name."""
    if rows := [{"name": name, "server": server, "epoch": epoch} for name, epoch in epochs.items()]:
        connection.execute(_take_if_free(), rows)


def take(connection: Connection, name: str, server: str, epoch: int) -> Holder | None:
    """Records a lease, or else returns the other server that holds it."""
    # Looking first takes no lock, and so does not wait for the holder's transaction.
    if holder := other_holder(connection, name, server):
        return holder
    record(connection, server, {name: epoch})
    if lock_own(connection, server, [epoch]):
        return None
    if holder := other_holder(connection, name, server):
        return holder
    raise Unavailable("this is moving to another server; please try again")


def lock_own(connection: Connection, server: str, epochs: Sequence[int]) -> set[int]:
    """Returns those of the epochs that the server still holds, and keeps them so until the commit."""
    return set(connection.scalars(_LOCK, {"server": server, "epochs": epochs}))


def release(connection: Connection, server: str, epochs: Sequence[int]) -> None:
    connection.execute(_RELEASE, {"server": server, "epochs": epochs})


def leave(connection: Connection, server: str) -> None:
    connection.execute(delete(leases).where(leases.c.server == server))
    connection.execute(delete(servers).where(servers.c.id == server))


def forget_unowned(connection: Connection) -> None:
    connection.execute(delete(leases).where(_IS_FREE))


@cache
def _take_if_free() -> Executable:
    statement = dialect_insert("postgresql", leases)
    owner = {"server": statement.excluded.server, "epoch": statement.excluded.epoch}
    may_take = _IS_FREE | (leases.c.server == statement.excluded.server)
    return statement.on_conflict_do_update(index_elements=["name"], set_=owner, where=may_take)
