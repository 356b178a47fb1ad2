"""Handing the log to each fold's scratch database, here or on a worker, as Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection as Connection
from duckdb import DuckDBPyRelation as Relation

from recsql.loading.names import ColumnNames
from recsql.runtime.sqlfiles import filled, identifier, script
from recsql.serving.tables import as_source, offered
from recsql.store.copying import exact_in_arrow
from recsql.store.database import scalar
from recsql.store.event_views import create_rating_rows

_LOG = ("rating_rows", "log_settings", "sources")
_ATTRIBUTES = ("users", "items", "item_titles", "attribute_overrides")


@contextmanager
def exported(con: Connection, parent: Path | None = None) -> Iterator[str]:
    """A temporary folder with the log and the attributes."""
    with TemporaryDirectory(prefix="recsql-", dir=parent) as folder:
        for table in (*_LOG, *_ATTRIBUTES):
            _write(con.sql(f"FROM recsql.{table}"), folder, table)
        yield folder


def export_test(con: Connection, test: Any, folder: str) -> None:
    """Add the caller's test rows: ratings if the log has them, and otherwise events."""
    has_ratings = scalar(con, "SELECT count(rating) > 0 FROM recsql.rating_rows")
    columns = ("user_id", "item_id", "rating")[: 3 if has_ratings else 2]
    source = as_source(test, "test", columns)
    with offered(con, source, "test", columns, others=not has_ratings) as table:
        names = con.table(table).columns
        found = {role: ColumnNames(None).find(role, names) for role in ("event", "quantity")}
        roles = {role: identifier(name) if name else "NULL" for role, name in found.items()}
        roles["rating"] = "rating" if has_ratings else "NULL"
        _write(con.sql(filled("queries/evaluation/given", table=table, **roles)), folder, "given")


def open_export(scratch: Connection, folder: str) -> None:
    """Give an empty database the whole log and the attributes."""
    scratch.execute(script("queries/evaluation/exported"), [folder])
    create_rating_rows(scratch, "FROM exported('rating_rows')")
    scratch.execute(script("queries/evaluation/fold_sources"))


def has_given_test(folder: str) -> bool:
    return Path(folder, "given.parquet").exists()


def _write(rows: Relation, folder: str, name: str) -> None:
    exact_in_arrow(rows).write_parquet(str(Path(folder, f"{name}.parquet")))
