"""`recsql.connect`."""

import os

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql import dbfile, schema
from recsql.errors import DatabaseError
from recsql.faults import explained
from recsql.udfs import cmf, jobs, spectral


def connect(path: str | os.PathLike[str] = ":memory:", read_only: bool = False) -> Connection:
    """A DuckDB connection with the UDFs registered, on which fit and evaluate are SQL calls too.

    A missing file is made, in a storage format that DuckDB 1.4 and later can open.
    """
    with explained(path):
        con = _opened(path, read_only)
        try:
            schema.check_format(con, may_be_new=True)
            for udf in (spectral, cmf, jobs):
                udf.register(con)
        except BaseException:
            con.close()
            raise
    return con


def _opened(path: str | os.PathLike[str], read_only: bool) -> Connection:
    if os.fspath(path) in ("", ":memory:"):
        if read_only:
            raise DatabaseError("a database in memory cannot be read-only: give a path")
        return duckdb.connect(config={"autoinstall_known_extensions": False})
    if not read_only and not (file := dbfile.checked_path(path)).exists():
        dbfile.create_file(file)
    return dbfile.open_file(path, read_only=read_only)
