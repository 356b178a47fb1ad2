"""Notices and progress bars, both on standard error."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

lazy from tqdm.auto import tqdm

_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

log = logging.getLogger("recsql")


def printable(text: str) -> str:
    """The text with each control character spelt out, so that it cannot steer the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], text)


def steps[T](work: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `work`, with a bar on a terminal once it has taken a second."""
    return _bar()(work, desc=label, total=total, delay=1, leave=False, disable=None)


@contextmanager
def status(text: str) -> Iterator[None]:
    """Show a line on a terminal for the length of the block."""
    with _bar()(desc=text, bar_format="{desc}", leave=False, disable=None):
        yield


@cache
def _bar() -> Any:
    """tqdm's own lock is a named semaphore, which a prompt exit on Ctrl-C would leak."""
    bar: Any = type("Bar", (tqdm,), {})
    bar.set_lock(threading.RLock())
    return bar
