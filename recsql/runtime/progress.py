"""Notices and progress bars, both on standard error."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

log = logging.getLogger("recsql")


def printable(text: str) -> str:
    """The text with each control character spelt out, so that it cannot steer the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], text)


def steps[T](work: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `work`, with a bar on a terminal once it has taken a second."""
    from tqdm.auto import tqdm

    return tqdm(work, desc=label, total=total, delay=1, leave=False, disable=None)


@contextmanager
def status(text: str) -> Iterator[None]:
    """Show a line on a terminal for the length of the block."""
    from tqdm import tqdm

    with tqdm(desc=text, bar_format="{desc}", leave=False, disable=None):
        yield
