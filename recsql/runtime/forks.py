"""Refusing work that would hang in a forked process."""

import os
from contextlib import suppress
from pathlib import Path
from threading import Event

from recsql.errors import LimitError

_polars_had_threads, _they_are_lost = Event(), Event()


def check_not_forked() -> None:
    if _they_are_lost.is_set():
        raise LimitError(
            "this process was forked from one that had used polars, whose threads do not survive "
            "a fork: start it with multiprocessing.get_context('spawn') or 'forkserver'"
        )


def _before_fork() -> None:
    with suppress(OSError):  # a thread may end meanwhile
        for name in Path("/proc/self/task").glob("*/comm"):
            if name.read_bytes() == b"polars-0\n":
                _polars_had_threads.set()


def _in_child() -> None:
    if _polars_had_threads.is_set():
        _they_are_lost.set()


if os.name == "posix":
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
