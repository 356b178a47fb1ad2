"""`recsql.connect`."""

import os

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.api import sql_jobs
from recsql.errors import DatabaseError
from recsql.stages.predictors.cmf import udf as cmf
from recsql.store import files, formats
from recsql.store.database_errors import explained
from recsql.udfs import spectral


def connect(path: str | os.PathLike[str] = ":memory:", read_only: bool = False) -> Connection:
    """A DuckDB connection with the UDFs registered, on which fit and evaluate are SQL calls too.

    A missing file is made, in a storage format that DuckDB 1.4 and later can open.
    """
    with explained(path):
        con = _opened(path, read_only)
        try:
            formats.version(con, may_be_new=True)
            for udf in (spectral, cmf, sql_jobs):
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
    if not read_only and not (file := files.checked_path(path)).exists():
        files.create_file(file)
    return files.open_file(path, read_only=read_only)
