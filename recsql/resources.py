"""Holding a job to the threads and memory that it was given."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.database import record
from recsql.errors import OptionError
from recsql.options import Options, option
from recsql.parallel import limit_threads

_SETTINGS = (
    "SELECT current_setting('threads') AS threads, current_setting('memory_limit') AS memory_limit"
)


@dataclass(frozen=True)
class Resources(Options):
    """Where and with what a job runs. None of it changes the result."""

    threads: int | None = option(
        None, int, "Threads for DuckDB, the kernels and BLAS; by default all.", low=1, high=1024
    )
    memory_limit: str | None = option(None, str, "The memory to stay within, such as 4GB.")


def current_limits(con: Connection) -> dict[str, Any]:
    return record(con, _SETTINGS)


@contextmanager
def limited(con: Connection, resources: Resources) -> Iterator[None]:
    """Apply the limits for the block, and give the connection its own settings back after it."""
    before = current_limits(con)
    with ExitStack() as stack:
        stack.enter_context(limit_threads(resources.threads))
        for name in before:
            if (value := getattr(resources, name)) is not None:
                try:
                    con.execute(f"SET {name} = ?", [value])
                except (duckdb.ParserException, duckdb.InvalidInputException) as error:
                    raise OptionError(f"{name} cannot be {value!r}: write it like 4GB") from error
                stack.callback(_restore, con, name, before[name])
        yield


@contextmanager
def scratch_database(limits: dict[str, Any]) -> Iterator[Connection]:
    """A private database in memory as far as `limits` allow."""
    with TemporaryDirectory(prefix="recsql-") as folder:
        config = limits | {"temp_directory": folder}
        with duckdb.connect(config=config) as scratch:
            scratch.execute("SET enable_progress_bar = false")
            yield scratch


def _restore(con: Connection, name: str, value: object) -> None:
    with suppress(duckdb.Error):
        con.execute(f"SET {name} = ?", [value])
