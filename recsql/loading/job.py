"""What one call of `load` carries from step to step."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.loading.names import ColumnNames
from recsql.loading.options import LoadOptions
from recsql.store.database import registered


@dataclass(frozen=True)
class Job:
    con: Connection
    options: LoadOptions
    columns: ColumnNames
    scratch: Path  # a folder for unpacked and decoded copies
    cleanup: ExitStack
    notes: list[str] = field(default_factory=list)
    pointed_ids: dict[str, str] = field(default_factory=dict)  # the type of ids stored as 7.0

    def register(self, table: pa.Table) -> str:
        """A name by which SQL can read `table` until the load ends."""
        name = f"_recsql_{uuid4().hex}"
        self.cleanup.enter_context(registered(self.con, name, table))
        return name


def column_types(con: Connection, relation: str) -> dict[str, str]:
    return {row[0]: row[1] for row in con.execute(f"DESCRIBE FROM {relation}").fetchall()}
