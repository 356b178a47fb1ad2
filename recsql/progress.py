"""Notices and progress bars, both on standard error."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("recsql")


def steps(work: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `work`, with a bar on a terminal once it has taken a second."""
    from tqdm.auto import tqdm

    return tqdm(work, desc=label, total=total, delay=1, leave=False, disable=None)


@contextmanager
def status(text: str) -> Iterator[None]:
    """Show a line on a terminal for the length of the block."""
    from tqdm import tqdm

    with tqdm(desc=text, bar_format="{desc}", leave=False, disable=None):
        yield
