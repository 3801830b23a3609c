"""Copies one database into another, by following the schema."""

from sqlalchemy import Connection, Table, bindparam, delete, func, select

from server.storage import schema
from server.storage.upserts import insert_new, upsert

_ROWS_AT_ONCE = 500


def copy_rows(source: Connection, target: Connection, replaces: bool) -> dict[str, int]:
    """Adds the source's rows, and returns how many each table gained.

    A game that is in both is taken whole from the one where it was played last, since a mixture of its rows
    would be no game. Of any other row that is in both, the target's stays, unless the source `replaces` it.
    """
    before = {table: _count(target, table) for table in schema.metadata.sorted_tables}
    staying = _settle_shared_games(source, target)
    for table in before:
        if table in (schema.servers, schema.leases):
            continue
        column = schema.game_columns().get(table)
        for part in source.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
            rows = [dict(row) for row in part if column is None or row[column] not in staying]
            (upsert if replaces else insert_new)(target, table, rows)
        if (serial := table.autoincrement_column) is not None and target.dialect.name == "postgresql":
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(select(func.setval(sequence, func.max(serial))))
    return {table.name: _count(target, table) - count for table, count in before.items()}


def _settle_shared_games(source: Connection, target: Connection) -> set[str]:
    """Deletes the target's games that the source has played further. Returns the ids of its others."""
    times = select(schema.games.c.id, schema.games.c.updated)
    played = dict(target.execute(times).all())
    outdated = {key for key, updated in source.execute(times) if updated > played.get(key, updated)}
    for table, column in schema.game_columns().items() if outdated else ():
        target.execute(delete(table).where(column == bindparam("key")), [{"key": key} for key in outdated])
    return played.keys() - outdated


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
