"""Inserts that meet an existing row, in the dialect of either database."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Executable, Table

if TYPE_CHECKING:
    from sqlalchemy.dialects.postgresql import Insert

Rows = Sequence[Mapping[str, object]]


def upsert(connection: Connection, table: Table, rows: Rows) -> None:
    """Inserts whole rows. Each replaces any that has its primary key."""
    if rows:
        connection.execute(_statement(connection.dialect.name, table, replaces=True), rows)


def insert_new(connection: Connection, table: Table, rows: Rows) -> None:
    """Inserts the rows that conflict with none that is there."""
    if rows:
        connection.execute(_statement(connection.dialect.name, table, replaces=False), rows)


def dialect_insert(dialect: str, table: Table) -> "Insert":
    """Imports the dialect only now, since PostgreSQL's would slow every start with SQLite."""
    statement: Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    return statement


@cache
def _statement(dialect: str, table: Table, replaces: bool) -> Executable:
    statement = dialect_insert(dialect, table)
    values = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
    if replaces and values:
        return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
    return statement.on_conflict_do_nothing()
