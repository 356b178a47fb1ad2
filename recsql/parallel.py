"""One pool of threads for the kernels, which release the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

_threads: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return _threads.get() or len(usable) or os.cpu_count() or 1


@contextmanager
def limit_threads(threads: int | None) -> Iterator[None]:
    """Hold the kernels and BLAS to `threads`. None leaves them as they are."""
    if threads is None:
        yield
        return
    token = _threads.set(threads)
    try:
        with threadpool_limits(threads):
            yield
    finally:
        _threads.reset(token)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process as well, because a forked child inherits a pool without its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix="recsql")


def thread_map(task: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> list[T]:
    """`task(*call)` for each call, in order. A task must not call `thread_map` itself."""
    return list(_pool(thread_count(), os.getpid()).map(lambda call: task(*call), calls))


def row_ranges(rows: int, size: int) -> list[tuple[int, int]]:
    """Consecutive (start, stop) ranges of at most `size` rows."""
    return [(start, min(start + size, rows)) for start in range(0, rows, size)]
