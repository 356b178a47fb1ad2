"""Holding a job to the threads and memory that it was given."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb
import psutil
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import LimitError, OptionError
from recsql.runtime.forks import check_not_forked
from recsql.runtime.interrupts import interruptible
from recsql.runtime.options import Options, option
from recsql.runtime.threads import limit_threads, thread_count
from recsql.store import caller_settings
from recsql.store.database import scalar
from recsql.store.files import is_private

MB = 10**6
RUNTIME = 400 * MB  # Python, the libraries and the compiled kernels
# With less than this, DuckDB fails where it would otherwise spill to disk.
LEAST_FOR_DUCKDB = 150 * MB
# Address space that threads and allocators reserve and mostly never touch.
RESERVED_ADDRESSES = 800 * MB


class Footprint(NamedTuple):
    """The bytes of a job's arrays, and the least that DuckDB needs beside them."""

    arrays: int
    duckdb: int


@dataclass(frozen=True)
class Resources(Options):
    """Where and with what a job runs. None of it changes the result."""

    threads: int | None = option(
        None, int, "Threads for DuckDB, the kernels and BLAS; by default all.", low=1, high=1024
    )
    memory_limit: str | None = option(None, str, "The memory to stay within, such as 4GB.")


def current_limits(con: Connection) -> dict[str, Any]:
    limits = caller_settings.read(con, "threads", "memory_limit")
    # DuckDB cuts the size short at a tenth. From the middle of that tenth, it reads the same again.
    return limits | {"memory_limit": re.sub(r"(\.\d) ", r"\g<1>5 ", limits["memory_limit"])}


@contextmanager
def limited(con: Connection, resources: Resources) -> Iterator[None]:
    """Apply the limits for the block, and give a caller's connection its settings back after it."""
    check_not_forked()
    with ExitStack() as stack:
        if not is_private(con):  # otherwise they go on to hold for the commit
            stack.callback(_restore, con, current_limits(con))
        if resources.threads is not None or thread_count() != os.process_cpu_count():
            # A BLAS can be limited only once it is loaded, and scipy has one of its own.
            import_module("scipy.linalg")
            stack.enter_context(limit_threads(resources.threads or thread_count()))
        if resources.threads is not None:
            con.execute("SET threads = ?", [resources.threads])
        if resources.memory_limit is not None:
            _set_memory(con, max(_bytes(resources.memory_limit), LEAST_FOR_DUCKDB))
        yield


def check_memory(con: Connection, resources: Resources, job: Footprint) -> None:
    """Refuse a job that cannot fit, and hold DuckDB to what the arrays leave.

    It is called within `limited`, which gives the connection its own limit back.
    """
    needed, room = job.arrays + job.duckdb, free_memory()
    if needed > room:
        obstacle = f"this process can get only {_size(room)}"
        raise _too_large(needed, obstacle, "free some, raise any cap such as `ulimit -v`")
    if resources.memory_limit is not None:
        limit = _bytes(resources.memory_limit)
        if needed > limit:
            raise _too_large(needed, f"memory_limit is {resources.memory_limit}", "raise it")
        room = min(room, limit - RUNTIME)
    share = max(room - job.arrays, job.duckdb)
    if share < _duckdb_bytes(con):
        _set_memory(con, share)


def free_memory() -> int:
    """The bytes that the machine, the container and `ulimit -v` still allow this process."""
    process = psutil.Process()
    used = process.memory_info()
    room = min(psutil.virtual_memory().available, _bytes("100%") - used.rss)
    if hasattr(process, "rlimit"):
        addresses, _ = process.rlimit(psutil.RLIMIT_AS)
        if addresses != psutil.RLIM_INFINITY:
            room = min(room, addresses - used.vms - RESERVED_ADDRESSES)
    return max(room, 0)


@contextmanager
def scratch_database(limits: dict[str, Any]) -> Iterator[Connection]:
    """A private database in memory as far as `limits` allow."""
    with TemporaryDirectory(prefix="recsql-") as folder:
        own: dict[str, Any] = {"temp_directory": folder, "autoinstall_known_extensions": False}
        with duckdb.connect(config=limits | own) as scratch, interruptible(scratch):
            scratch.execute("SET enable_progress_bar = false; SET GLOBAL TimeZone = 'UTC'")
            yield scratch


@cache
def _bytes(size: str) -> int:
    """A size as DuckDB reads it. Its percentages are of the container's memory, if there is one."""
    with duckdb.connect(config={"threads": 1}) as con:
        try:
            if not size.endswith("%"):
                return scalar(con, "SELECT parse_formatted_bytes(?)", [size])
            con.execute("SET memory_limit = ?", [size])
        except duckdb.Error as error:
            raise OptionError(f"memory_limit cannot be {size!r}: write it like 4GB") from error
        return _duckdb_bytes(con)


def _duckdb_bytes(con: Connection) -> int:
    return scalar(con, "SELECT parse_formatted_bytes(current_setting('memory_limit'))")


def _set_memory(con: Connection, size: int) -> None:
    con.execute("SET memory_limit = ?", [f"{size}B"])


def _too_large(needed: int, obstacle: str, remedy: str) -> LimitError:
    return LimitError(
        f"this fit needs about {_size(needed)} of memory, and {obstacle}: {remedy}, "
        "or ask for fewer factors, neighbours or candidates"
    )


def _size(size: int) -> str:
    return f"{size / MB:,.0f} MB" if size < 1000 * MB else f"{size / 1000 / MB:,.1f} GB"


def _restore(con: Connection, before: dict[str, Any]) -> None:
    # A cursor answers even when the connection's own transaction has failed.
    with suppress(duckdb.Error), con.cursor() as cursor:
        for name, value in current_limits(cursor).items():
            if value != before[name]:
                cursor.execute(f"SET {name} = ?", [before[name]])
