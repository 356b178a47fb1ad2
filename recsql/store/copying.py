"""Copying rows from one database to another, which need not be attached to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection as Connection
from duckdb import DuckDBPyRelation as Relation

from recsql.runtime.sqlfiles import identifier
from recsql.store import formats, inventory, schema
from recsql.store.database import registered, transaction
from recsql.store.resources import current_limits, scratch_database

_SOURCE_VIEWS = ("rating_rows", "users", "items", "item_titles")
_SOURCE_TABLES = ("rating_log", "user_rows", "item_rows")


@contextmanager
def in_current_format(con: Connection) -> Iterator[Connection]:
    """`con`, or a migrated scratch copy of what recsql has there, if it is of an older format.

    It is for work that only reads. The copy has none of the user's own tables.
    """
    found = formats.version(con)
    if found == schema.FORMAT_VERSION:
        yield con
        return
    with scratch_database(current_limits(con)) as copy:
        copy.execute("CREATE SCHEMA recsql")
        with transaction(con):
            for name, kind in inventory.entries(con):
                if kind == "TABLE" and name in inventory.own_names() - {*_SOURCE_TABLES}:
                    copy_table(copy, con.sql(f"FROM recsql.{name}"), name)
            for name in _SOURCE_VIEWS:
                copy_table(copy, con.sql(f"FROM recsql.{name}"), f"_copied_{name}")
                copy.execute(f"CREATE VIEW recsql.{name} AS FROM recsql._copied_{name}")
        formats.migrate(copy, found)
        yield copy


def copy_table(con: Connection, rows: Relation, table: str) -> None:
    """Make a table in the schema recsql with exactly these types, which Arrow would not keep."""
    columns = zip(map(identifier, rows.columns), rows.types, strict=True)
    con.execute(f"CREATE TABLE recsql.{table} ({', '.join(f'{c} {t}' for c, t in columns)})")
    copy_rows(con, rows, table)


def copy_rows(con: Connection, rows: Relation, table: str) -> None:
    """Through Arrow, which asks nothing of the source: it may be read-only or in a transaction."""
    with registered(con, "_recsql_rows", exact_in_arrow(rows).to_arrow_reader()):
        con.execute(f"INSERT INTO recsql.{table} BY NAME FROM _recsql_rows")


def exact_in_arrow(rows: Relation) -> Relation:
    """With 128-bit numbers as text: the widest that Arrow and Parquet hold has 38 digits."""
    exact = (
        f"{identifier(name)}::VARCHAR AS {identifier(name)}"
        if str(kind).endswith("HUGEINT")
        else identifier(name)
        for name, kind in zip(rows.columns, rows.types, strict=True)
    )
    return rows.select(", ".join(exact))
