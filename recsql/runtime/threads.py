"""One pool of threads for the kernels, which release the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import duckdb
from threadpoolctl import threadpool_limits

_threads: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    return _threads.get() or min(os.process_cpu_count() or 1, _container_cpus())


@cache
def _container_cpus() -> int:
    """Python counts the host's CPUs. DuckDB's default follows a container's quota."""
    with duckdb.connect() as con:
        return con.execute("SELECT current_setting('threads')").fetchall()[0][0]


@contextmanager
def limit_threads(threads: int) -> Iterator[None]:
    """Hold the kernels and BLAS to `threads`."""
    with kernel_threads(threads), threadpool_limits(threads):
        yield


@contextmanager
def kernel_threads(threads: int) -> Iterator[None]:
    token = _threads.set(threads)
    try:
        yield
    finally:
        _threads.reset(token)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process as well, because a forked child inherits a pool without its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix="recsql")


def thread_map[T](task: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> list[T]:
    """`task(*call)` for each call, in order. A task must not call `thread_map` itself."""
    calls = list(calls)
    if len(calls) == 1:  # waking a thread can take longer than a small task
        return [task(*calls[0])]
    return list(_pool(thread_count(), os.getpid()).map(lambda call: task(*call), calls))


def row_ranges(rows: int, size: int) -> list[tuple[int, int]]:
    """Consecutive (start, stop) ranges of at most `size` rows."""
    return [(start, min(start + size, rows)) for start in range(0, rows, size)]
