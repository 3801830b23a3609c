"""Brings a database of either kind up to the present schema."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from server import runtime
from server.storage.schema import REVISION

_MIGRATIONS = Path(__file__).with_name("migrations")


class Unusable(Exception):
    """Waiting will not mend this database. The message says why."""


def migrate(connection: Connection, folder: Path | None) -> None:
    """Leaves the commit to the caller. `folder` is the data folder, whose files a migration may take in."""
    if (revision := _revision(connection)) == REVISION:
        return
    if revision:
        runtime.log.warning("Updating the database. With very long games in it, this can take minutes, once.")
    from alembic import command, config, util  # Slow to import, and seldom needed.

    settings = config.Config(attributes={"connection": connection, "folder": folder})
    settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # Python's driver would commit each table by itself.
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise Unusable("it comes from a newer version of Pentacade") from None
    except ValueError as error:
        raise Unusable(f"it could not be updated: {error}") from None


def _revision(connection: Connection) -> str | None:
    tables = inspect(connection).get_table_names()
    if "alembic_version" in tables:
        return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if tables:
        raise Unusable("it belongs to another program")
    return None
