"""Handing the log to each fold's scratch database, here or on a worker, as Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import script
from recsql.serving.pairs import as_table
from recsql.store.database import has_table, scalar
from recsql.store.event_views import create_rating_rows

_SOURCES = ("rating_rows", "users", "items", "item_titles", "attribute_overrides")


@contextmanager
def exported(con: Connection, test: Any, parent: Path | None) -> Iterator[str]:
    """A temporary folder with the log, the attributes and any test rows of the caller's."""
    with TemporaryDirectory(prefix="recsql-", dir=parent) as folder:
        settings = ["log_settings"] if has_table(con, "log_settings") else []  # not in format 1
        for table in (*_SOURCES, *settings):
            con.sql(f"FROM recsql.{table}").write_parquet(str(_file(folder, table)))
        if test is not None:
            has_ratings = scalar(con, "SELECT count(rating) > 0 FROM recsql.rating_rows")
            with as_table(con, test, "_recsql_test", columns=3 if has_ratings else 2):
                rating = "rating" if has_ratings else "NULL"
                rows = con.sql(
                    f"SELECT user_id, item_id, {rating}::DOUBLE AS rating FROM _recsql_test"
                )
                rows.write_parquet(str(_file(folder, "given")))
        yield folder


def open_export(scratch: Connection, folder: str) -> None:
    """Give an empty database the whole log and the attributes."""
    scratch.execute(script("queries/evaluation/exported"), [folder])
    create_rating_rows(scratch, "FROM exported('rating_rows')")
    has_settings = _file(folder, "log_settings").exists()
    settings = "evaluation/fold_settings" if has_settings else "store/plain_log_settings"
    scratch.execute(script(f"queries/{settings}"))
    scratch.execute(script("queries/evaluation/fold_sources"))


def has_given_test(folder: str) -> bool:
    return _file(folder, "given").exists()


def _file(folder: str, table: str) -> Path:
    return Path(folder, f"{table}.parquet")
