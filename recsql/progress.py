"""Notices and progress bars, both on standard error."""

import logging
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("recsql")


def steps(work: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `work`, with a bar on a terminal once it has taken a second."""
    from tqdm.auto import tqdm

    return tqdm(work, desc=label, total=total, delay=1, leave=False, disable=None)
