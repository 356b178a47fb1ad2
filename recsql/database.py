"""Opening a database to read it, or to change it in one transaction."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql import schema
from recsql.errors import DatabaseError
from recsql.faults import explained

Database = str | os.PathLike[str] | Connection

# The newest storage format that DuckDB 1.4 and 1.5, and so most BI drivers, can open.
STORAGE_VERSION = "v1.4.0"


@contextmanager
def reading(db: Database) -> Iterator[Connection]:
    with explained(db), _connected(db, read_only=True) as con:
        schema.check_format(con)
        yield con


@contextmanager
def writing(db: Database, *, create: bool = False) -> Iterator[Connection]:
    """One transaction: it all happens, or nothing does. Only `create` may make a new file."""
    with explained(db), _new_file(db, create), _connected(db, read_only=False) as con:
        schema.check_format(con, may_be_new=create)
        with transaction(con):
            yield con


@contextmanager
def transaction(con: Connection) -> Iterator[None]:
    """Commit on success and roll back on failure, unless the caller has a transaction open."""
    if scalar(con, "SELECT txid_current()") == scalar(con, "SELECT txid_current()"):
        yield
        return
    con.begin()
    try:
        yield
        con.commit()
    except BaseException:
        with suppress(duckdb.Error):
            con.rollback()
        raise


def scalar(con: Connection, query: str, parameters: Any = None) -> Any:
    """The first value of a query's first row."""
    return con.execute(query, parameters).fetchall()[0][0]


def record(con: Connection, query: str, parameters: Any = None) -> dict[str, Any]:
    """A query's first row, by column name."""
    result = con.execute(query, parameters)
    names = [column[0] for column in result.description]
    return dict(zip(names, result.fetchall()[0], strict=True))


@contextmanager
def registered(con: Connection, name: str, table: Any) -> Iterator[None]:
    """Let SQL read an Arrow table or a frame as `name` for the length of the block."""
    con.register(name, table)
    try:
        yield
    finally:
        with suppress(duckdb.Error):  # an aborted transaction drops it by itself
            con.unregister(name)


def create_file(path: Path) -> None:
    duckdb.connect(path, config={"storage_compatibility_version": STORAGE_VERSION}).close()


def open_file(db: str | os.PathLike[str], *, read_only: bool) -> Connection:
    path = checked_path(db)
    if not path.exists():
        raise DatabaseError(f"{db} does not exist: check the path, or make it with `load`")
    # DuckDB would open a CSV file as a view in memory, and fetch an extension for a SQLite file.
    if not _is_database(path):
        raise DatabaseError(f"{db} is not a DuckDB database")
    try:
        con = duckdb.connect(path, read_only=read_only)
    except duckdb.ConnectionException:
        # This process has the file open in the other mode, and a process gets only one.
        con = duckdb.connect(path, read_only=not read_only)
    con.execute("SET autoinstall_known_extensions = false; SET enable_progress_bar = false")
    return con


def checked_path(db: str | os.PathLike[str]) -> Path:
    if os.fspath(db) in ("", ":memory:"):
        raise DatabaseError("for a database in memory, pass an open connection: recsql.connect()")
    path = Path(db).expanduser().absolute()
    if path.name.lstrip(".").split(".")[0].lower() == "recsql":
        raise DatabaseError(
            f"{db} needs another name: DuckDB cannot tell a file named recsql from the schema"
        )
    return path


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    # Closing any handle on a file drops this process's lock on it, so DuckDB has to do the look.
    return path.stat().st_size > 0 and path.suffix.lower() not in _DATA_SUFFIXES


_DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".gz", ".zst"}


@contextmanager
def _connected(db: Database, *, read_only: bool) -> Iterator[Connection]:
    if isinstance(db, Connection):
        yield db
    else:
        with open_file(db, read_only=read_only) as con:
            yield con


@contextmanager
def _new_file(db: Database, create: bool) -> Iterator[None]:
    """Make the file if it is missing, and take it away again if the work fails."""
    if isinstance(db, Connection) or not create or (path := checked_path(db)).exists():
        yield
        return
    try:
        create_file(path)
        yield
    except BaseException:
        path.unlink(missing_ok=True)
        raise
