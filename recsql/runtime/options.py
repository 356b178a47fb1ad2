"""Declaring an option once, for Python, the command line and validation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from recsql.errors import OptionError


def option(
    default: Any,
    kind: type,
    help: str,
    *,
    low: float = -math.inf,
    high: float = math.inf,
    choices: Sequence[str] = (),
) -> Any:
    """A field of an `Options` class. A number must lie in [low, high]; None means automatic."""
    rules = {"kind": kind, "help": help, "low": low, "high": high, "choices": tuple(choices)}
    return field(default=default, metadata=rules)


@dataclass(frozen=True)
class Options:
    """Base of the option classes: checks each value against its `option`."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                checked = _checked(declared.name, value, **declared.metadata)
                object.__setattr__(self, declared.name, checked)


def _checked(
    name: str, value: Any, kind: type, help: str, low: float, high: float, choices: tuple[str, ...]
) -> Any:
    if isinstance(value, str) and value in choices:
        return value
    wanted = [repr(choice) for choice in choices]
    if kind in (int, float):
        is_number = isinstance(value, Integral if kind is int else Real)
        if is_number and math.isfinite(value) and low <= value <= high:
            return kind(value)
        lower = f" from {low:,.10g}" if low > -math.inf else ""
        upper = f" up to {high:,.10g}" if high < math.inf else ""
        wanted.append(f"a {'whole ' if kind is int else ''}number{lower}{upper}")
    elif not choices:
        if isinstance(value, kind):
            return value
        wanted.append("true or false" if kind is bool else "text")
    raise OptionError(f"{name} must be {' or '.join(wanted)}, not {value!r}")
