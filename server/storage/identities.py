"""The codes that carry an identity to another browser, and the browsers that have used one.

Only hashes are stored. Each function takes the connection of a transaction.
"""

import time

from sqlalchemy import Connection, delete, func, insert, select

from server.storage.schema import identity_codes as codes
from server.storage.schema import identity_links as links
from server.storage.upserts import upsert


def set_code(connection: Connection, visitor: str, digest: str) -> None:
    upsert(connection, codes, [{"visitor": visitor, "digest": digest, "made": time.time()}])


def code_made(connection: Connection, visitor: str) -> float | None:
    made: float | None = connection.scalar(select(codes.c.made).filter_by(visitor=visitor))
    return made


def owner_of_code(connection: Connection, digest: str) -> str | None:
    visitor: str | None = connection.scalar(select(codes.c.visitor).filter_by(digest=digest))
    return visitor


def add_link(connection: Connection, digest: str, visitor: str) -> None:
    connection.execute(insert(links).values(digest=digest, visitor=visitor))


def owner_of_link(connection: Connection, digest: str) -> str | None:
    visitor: str | None = connection.scalar(select(links.c.visitor).filter_by(digest=digest))
    return visitor


def count_links(connection: Connection, visitor: str) -> int:
    return connection.scalar(select(func.count()).select_from(links).filter_by(visitor=visitor)) or 0


def remove_link(connection: Connection, digest: str) -> None:
    connection.execute(delete(links).filter_by(digest=digest))


def revoke(connection: Connection, visitor: str, kept_link: str) -> None:
    """Ends the code, and every link but the one through which this is asked."""
    connection.execute(delete(codes).filter_by(visitor=visitor))
    connection.execute(delete(links).where(links.c.visitor == visitor, links.c.digest != kept_link))
