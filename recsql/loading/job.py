"""What one call of `load` carries from step to step."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.loading.names import ColumnNames
from recsql.loading.options import LoadOptions


@dataclass
class Job:
    con: Connection
    options: LoadOptions
    columns: ColumnNames
    scratch: Path
    notes: list[str] = field(default_factory=list)
    registered: list[str] = field(default_factory=list)

    def register(self, table: pa.Table) -> str:
        """A name by which SQL can read `table` until the load ends."""
        name = f"_recsql_source_{len(self.registered)}"
        self.con.register(name, table)
        self.registered.append(name)
        return name


@contextmanager
def started(con: Connection, options: LoadOptions, columns: ColumnNames) -> Iterator[Job]:
    with tempfile.TemporaryDirectory(prefix="recsql-") as scratch:
        job = Job(con, options, columns, Path(scratch))
        try:
            yield job
        finally:
            # In a transaction that has failed, the rollback removes them instead.
            with suppress(duckdb.Error):
                for name in job.registered:
                    con.unregister(name)


def column_types(con: Connection, relation: str) -> dict[str, str]:
    return {row[0]: row[1] for row in con.execute(f"DESCRIBE FROM {relation}").fetchall()}
