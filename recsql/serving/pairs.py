"""Letting SQL read a caller's test ratings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.serving.tables import as_source, offered
from recsql.store.database import registered


@contextmanager
def as_table(con: Connection, source: Any, name: str, columns: int = 2) -> Iterator[None]:
    """Offer a source as the table `name`, with the first `columns` of user_id, item_id, rating."""
    meanings = ("user_id", "item_id", "rating")[:columns]
    with (
        offered(con, as_source(source, "test", meanings), "test", meanings) as table,
        registered(con, name, con.table(table)),
    ):
        yield
