"""Opening a database to read it, or to change it in one transaction."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, RecsqlError
from recsql.runtime.forks import check_not_forked
from recsql.runtime.interrupts import interruptible
from recsql.runtime.sqlfiles import script
from recsql.store import caller_settings, formats, inventory
from recsql.store.caller_settings import FOR_WRITING, neutral
from recsql.store.database_errors import explained, name_of
from recsql.store.files import checked_path, create_file, log_of, open_file
from recsql.store.schema import FORMAT_VERSION

Database = str | os.PathLike[str] | Connection

ROWS_PER_BATCH = 8192
_own_transactions: set[int] = set()


@contextmanager
def reading(db: Database) -> Iterator[Connection]:
    with reading_format(db) as (con, _):
        yield con


@contextmanager
def reading_format(db: Database) -> Iterator[tuple[Connection, int]]:
    """A connection, and its database's format version. Every list waits for this."""
    with explained(db), _connected(db, read_only=True) as con, interruptible(con):
        version, settings = formats.version_and_settings(con)
        with (
            neutral(con, settings),
            formats.blaming_old_format(version, db),
            inventory.blaming_changed_tables(con),
        ):
            yield con, version


@contextmanager
def writing(db: Database, *, create: bool = False, migrate: bool = True) -> Iterator[Connection]:
    """One transaction: it all happens, or nothing does. Only `create` may make a new file."""
    check_not_forked()
    with (
        explained(db),
        _connected(db, read_only=False, create=create) as con,
        neutral(con, caller_settings.read(con, *FOR_WRITING)),
        inventory.blaming_changed_tables(con),
    ):
        state = record(con, script("queries/store/state"))
        if state["read_only"]:
            raise DatabaseError(
                f"{name_of(db)} is open read-only in this process: open it for writing instead"
            )
        if create and state["has_schema"] and not state["installed"]:
            inventory.check_schema_is_free(con)
        version = formats.version(con, may_be_new=create)
        is_old = migrate and version < FORMAT_VERSION
        unreadable = inventory.changed_sources(con) if is_old else {}
        with transaction(con, changes=True), interruptible(con):
            if is_old and (create or not unreadable):  # only a load can replace a lost source
                formats.migrate(con, version, unreadable)
            yield con


def connection_of(db: Database) -> Connection | None:
    """`db` itself, or the connection to which a wrapper such as dbt's passes its calls."""
    owner = getattr(getattr(db, "extract_statements", None), "__self__", None)
    return owner if isinstance(owner, Connection) else None


@contextmanager
def transaction(con: Connection, *, changes: bool = False) -> Iterator[None]:
    """Commit on success and roll back on failure, unless the caller has a transaction open.

    DuckDB has no savepoints. So if work that `changes` the database fails inside the caller's
    transaction, that is aborted, and half of the work can never be committed.
    """
    if scalar(con, "SELECT txid_current()") == scalar(con, "SELECT txid_current()"):
        try:
            yield
        except BaseException as error:
            if changes and id(con) not in _own_transactions:
                _abort(con, error)
            raise
        return
    try:
        _own_transactions.add(id(con))
        con.begin()
        yield
        con.commit()
    except BaseException:
        with suppress(duckdb.Error):
            con.rollback()
        raise
    finally:
        _own_transactions.discard(id(con))


def scalar(con: Connection, query: str, parameters: Any = None) -> Any:
    """The first value of a query's first row."""
    return con.execute(query, parameters).fetchall()[0][0]


def has_table(con: Connection, name: str) -> bool:
    """Whether the schema recsql has this table."""
    return scalar(con, script("queries/store/has_table"), [name])


def record(con: Connection, query: str, parameters: Any = None) -> dict[str, Any]:
    """A query's first row, by column name."""
    result = con.execute(query, parameters)
    names = [column[0] for column in result.description]
    return dict(zip(names, result.fetchall()[0], strict=True))


@contextmanager
def registered(con: Connection, name: str, table: Any) -> Iterator[None]:
    """Let SQL read an Arrow table or a frame as `name` for the length of the block."""
    if hasattr(table, "to_batches"):  # DuckDB gives each batch of an Arrow table to one thread
        table = table.from_batches(table.to_batches(ROWS_PER_BATCH), table.schema)
    con.register(name, table)
    try:
        yield
    finally:
        with suppress(duckdb.Error):  # an aborted transaction drops it by itself
            con.unregister(name)


def _abort(con: Connection, error: BaseException) -> None:
    caller_settings.abort(con)
    if isinstance(error, RecsqlError):
        error.args = (f"{error} (your open transaction is aborted: roll it back)",)


@contextmanager
def _connected(db: Database, *, read_only: bool, create: bool = False) -> Iterator[Connection]:
    if con := connection_of(db):
        yield con
        return
    path = checked_path(db)
    is_new = create and not path.exists() and create_file(path)
    with open_file(db, read_only=read_only, briefly=True) as con:
        try:
            yield con
        except BaseException:
            if is_new:
                _remove_if_empty(con, path)
            raise


def _remove_if_empty(con: Connection, path: Path) -> None:
    """While the lock is still held, so that no other process can have put anything there."""
    with suppress(duckdb.Error, OSError):
        if scalar(con, script("queries/store/is_empty")):
            log_of(path).unlink(missing_ok=True)
            path.unlink()
