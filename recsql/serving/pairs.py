"""Letting SQL read a caller's pairs or test ratings."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.loading import LoadOptions, ids
from recsql.loading.job import Job
from recsql.loading.names import ColumnNames
from recsql.loading.sources import open_sources
from recsql.store.database import registered

_IN_FILE_ORDER = ("user_id", "item_id", "rating")


@contextmanager
def as_table(con: Connection, source: Any, name: str, columns: int = 2) -> Iterator[None]:
    """Offer any source that `load` reads, or a list of (user, item) tuples, as the table `name`.

    It has the first `columns` of user_id, item_id and rating, with every row kept, in order.
    """
    meanings = _IN_FILE_ORDER[:columns]
    with TemporaryDirectory(prefix="recsql-") as scratch, ExitStack() as cleanup:
        job = Job(con, LoadOptions(), ColumnNames(None), Path(scratch), cleanup)
        opened, *others = open_sources(job, _as_frame(source, meanings), "ratings")
        if others:
            raise InputError("the pairs must be one table")
        names = list(opened.types)
        found = [job.columns.find(meaning, names) for meaning in meanings]
        selected = []
        for meaning, column in zip(meanings, found if opened.has_header else names, strict=False):
            if column is None:
                raise InputError(f"{opened.name} needs a column {meaning}; it has {names}")
            selected.append(f"{ids.expression(job, opened, column)} AS {meaning}")
        with registered(con, name, con.sql(f"SELECT {', '.join(selected)} FROM {opened.relation}")):
            yield


def _as_frame(source: Any, meanings: tuple[str, ...]) -> Any:
    if isinstance(source, dict):
        return pl.DataFrame(source, strict=False)
    if isinstance(source, list) and not any(isinstance(row, str | os.PathLike) for row in source):
        return pl.DataFrame(source, schema=meanings, orient="row", infer_schema_length=None)
    return source
