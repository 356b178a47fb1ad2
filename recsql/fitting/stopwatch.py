"""Timing the stages of a fit, and showing which one runs."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from recsql.runtime.progress import log, status


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Add the block's time to a stage's."""
        log.debug("fitting: %s", name)
        start = perf_counter()
        with status(f"Fitting: {name}"):
            yield
        self.seconds[name] += perf_counter() - start
