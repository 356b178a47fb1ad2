"""Letting SQL read a caller's pairs or test ratings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.database import registered


@contextmanager
def as_table(con: Connection, source: Any, name: str) -> Iterator[None]:
    with registered(con, name, source):
        yield
