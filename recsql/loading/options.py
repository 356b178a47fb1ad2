"""The options of `load`. Each settles something that a file cannot say for itself."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from recsql.errors import OptionError
from recsql.runtime.options import Options, option


def _number(option: str, value: Any) -> float:
    with suppress(TypeError, ValueError):
        if math.isfinite(number := float(value)):
            return number
    raise OptionError(f"{option} must be numbers, not {value!r}")


def _event(option: str, value: Any) -> str:
    if not isinstance(value, str | Integral) or not str(value).strip():
        raise OptionError(f"{option} must be events, such as 'buy', not {value!r}")
    return str(value).strip().lower()


_LISTS = {"unrated": _number, "scale": _number, "goal": _event, "negative": _event}


@dataclass(frozen=True)
class LoadOptions(Options):
    append: bool = option(False, bool, "Add to what is stored.")
    replace: bool = option(False, bool, "Replace the stored ratings.")
    zero: str | None = option(
        None, str, "Whether 0 is a rating or means not rated.", choices=("rating", "unrated")
    )
    unrated: tuple[float, ...] | None = option(None, tuple, "A value that means not rated.")
    scale: tuple[float, float] | None = option(None, tuple, "The lowest and highest rating.")
    blank: str | None = option(
        None, str, "What a row with no rating is.", choices=("purchase", "skip")
    )
    goal: tuple[str, ...] | None = option(None, tuple, "An event to predict, such as buy.")
    negative: tuple[str, ...] | None = option(None, tuple, "An event that counts against an item.")
    guest: str | None = option(None, str, "The user id that stands for guests, such as 0.")
    catalogue: bool | None = option(None, bool, "Whether lists hold only the loaded items.")
    dates: str | None = option(
        None, str, "How to read 01/02/2024.", choices=("day-first", "month-first")
    )
    decimal: str | None = option(
        None, str, "The decimal mark in numbers such as 1,234.", choices=("point", "comma")
    )
    encoding: str | None = option(
        None, str, "The encoding of text files that are not Unicode, such as cp1251."
    )
    header: bool | None = option(None, bool, "Whether a file's first row names its columns.")
    skip_blank_ids: bool = option(False, bool, "Leave out a file's rows that lack an id.")
    sheet: str | None = option(None, str, "The sheet to read from a workbook.")
    shape: str | None = option(
        None,
        str,
        "How ratings are laid out: an event per row, a row per user and a column per item, or a "
        "basket per line, with or without its user first, or blocks under a line such as 1:.",
        choices=("long", "matrix", "baskets", "user-baskets", "user-blocks", "item-blocks"),
    )

    def __post_init__(self) -> None:
        for name, read in _LISTS.items():
            if (value := getattr(self, name)) is not None:
                many = isinstance(value, Iterable) and not isinstance(value, str)
                object.__setattr__(
                    self, name, tuple(read(name, v) for v in (value if many else [value]))
                )
        if isinstance(self.guest, int):
            object.__setattr__(self, "guest", str(self.guest))
        super().__post_init__()
        if self.scale is not None and not (len(self.scale) == 2 and self.scale[0] < self.scale[1]):
            raise OptionError("scale must be the lowest rating and the highest, as in scale=(1, 5)")
        if self.goal == ():
            raise OptionError("goal must name at least one event")
        if both := set(self.goal or ()) & set(self.negative or ()):
            raise OptionError(f"{min(both)!r} cannot be both a goal and negative")
        if self.zero == "rating" and 0 in (self.unrated or ()):
            raise OptionError("give zero='rating' or unrated=[0], not both")
        if self.append and self.replace:
            raise OptionError("give append or replace, not both")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise OptionError(f"encoding {self.encoding!r} is unknown; try 'cp1252'") from None
