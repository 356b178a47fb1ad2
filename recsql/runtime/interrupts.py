"""Making Ctrl-C stop a running query, and arrive as KeyboardInterrupt."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

import duckdb
from duckdb import DuckDBPyConnection as Connection


@contextmanager
def interruptible(con: Connection) -> Iterator[None]:
    """Stop the connection's query when Ctrl-C raises, and let that exception end the block.

    Left to itself, DuckDB waits for its threads to finish and raises a RuntimeError, and numba's
    compiler may swallow the exception or turn it into another.
    """
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return
    raised: list[BaseException] = []

    def stop(number: int, frame: FrameType | None) -> None:
        try:
            previous(number, frame)
        except BaseException as interrupt:
            raised.append(interrupt)
            with suppress(duckdb.Error):
                con.interrupt()
            raise

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if raised:
            raise raised[0] from None
