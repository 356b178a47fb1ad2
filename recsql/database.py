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

Database = str | os.PathLike[str] | Connection


@contextmanager
def reading(db: Database) -> Iterator[Connection]:
    with _connected(db, read_only=True) as con:
        schema.check_format(con)
        yield con


@contextmanager
def writing(db: Database, *, create: bool = False) -> Iterator[Connection]:
    """One transaction: it all happens, or nothing does. Only `create` may make a new file."""
    with _connected(db, read_only=False, create=create) as con:
        schema.check_format(con, may_be_new=create)
        con.begin()
        try:
            yield con
        except BaseException:
            with suppress(duckdb.Error):
                con.rollback()
            raise
        con.commit()


@contextmanager
def _connected(db: Database, *, read_only: bool, create: bool = False) -> Iterator[Connection]:
    try:
        if isinstance(db, Connection):
            yield db
            return
        if not create and not Path(db).exists():
            raise DatabaseError(f"{db} does not exist")
        config: dict[str, Any] = {"storage_compatibility_version": "v1.4.0"}
        with duckdb.connect(os.fspath(db), read_only=read_only, config=config) as con:
            yield con
    except duckdb.Error as error:
        raise DatabaseError(str(error).splitlines()[0]) from error


def scalar(con: Connection, query: str, parameters: Any = None) -> Any:
    """The first value of a query's first row."""
    return con.execute(query, parameters).fetchall()[0][0]
