"""Finding the rating scale, and the values that are no ratings: markers, strays and counts."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recsql.errors import InputError
from recsql.loading.options import LoadOptions

_USUAL_RANGES = ((0, 5), (0, 10), (-10, 10), (0, 100))
_MOST_STEPS = 21  # of a scale that people pick from
_RARE = 0.01
_LEAST_TIMESTAMP = 1e7


@dataclass(frozen=True)
class Histogram:
    values: NDArray[np.float64]  # ascending
    counts: NDArray[np.int64]

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(self.values[kept], self.counts[kept])

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.values[0]), float(self.values[-1])

    @property
    def median(self) -> float:
        return float(self.values[np.searchsorted(self.counts.cumsum(), self.total / 2)])

    @property
    def is_stepped(self) -> bool:
        return len(self.values) <= _MOST_STEPS

    def __str__(self) -> str:
        shown = ", ".join(f"{value:g}" for value in self.values[:5])
        return shown + (" and others" if len(self.values) > 5 else "")


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    slack: float  # how far outside a later rating may lie, where the data leave the ends in doubt
    unrated: tuple[float, ...]

    @property
    def condition(self) -> str:
        """The SQL condition that `rating` is a rating."""
        low, high = self.low - self.slack, self.high + self.slack
        markers = (f"rating <> '{value}'::DOUBLE" for value in self.unrated)
        return " AND ".join([f"rating BETWEEN '{low}'::DOUBLE AND '{high}'::DOUBLE", *markers])


@dataclass(frozen=True)
class RatingColumn:
    source: str
    name: str
    is_named: bool  # by the user
    is_third: bool  # taken for its place, in a file with no header


def find_scale(
    column: RatingColumn, seen: Histogram, options: LoadOptions, notes: list[str]
) -> Scale | None:
    """The scale of the ratings `seen`, or None if they are no ratings. Asks where in doubt."""
    unrated = (*(options.unrated or ()), *([0.0] if options.zero == "unrated" else []))
    is_marker = np.isin(seen.values, unrated)
    if (marked := seen.where(is_marker)).total:
        notes.append(
            f"{column.source}: {marked} means not rated: left out {marked.total:,} rating(s)"
        )
    seen = seen.where(~is_marker)
    if options.scale:
        (low, high), slack = options.scale, 0.0
    elif not seen.total:
        return None
    elif seen.ends == (1, 1) and seen.total > 2:
        notes.append(f"{column.source}: column {column.name!r} is always 1, so rows are purchases")
        return None
    else:
        low, high, slack = _inferred(column, seen, options)
    if (off := seen.where((seen.values < low) | (seen.values > high))).total:
        if off.total == seen.total:
            raise InputError(f"{column.source}: no rating is on the scale: they are {off}")
        notes.append(
            f"{column.source}: left out {off.total:,} rating(s) of {off}, off the scale of "
            f"{low:g} to {high:g}; if it is wider, load again with scale="
        )
    return Scale(low, high, slack, unrated)


def _inferred(column: RatingColumn, seen: Histogram, options: LoadOptions) -> tuple[float, ...]:
    if seen.median > _LEAST_TIMESTAMP:
        as_times = {"rating": None, "rated_at": column.name}
        raise InputError(
            f"{column.source}: column {column.name!r} holds timestamps or codes such as "
            f"{seen.median:.0f}, not ratings: give columns={as_times} if they are times, "
            "or name the right one with columns={'rating': ...}"
        )
    is_apart = _apart(seen)
    core, apart = seen.where(~is_apart), seen.where(is_apart)
    if not column.is_named and _are_counts(core, column.is_third):
        raise InputError(
            f"{column.source}: column {column.name!r} runs up to {seen.ends[1]:,.0f} and is mostly "
            f"small, like a count: give columns={ {'quantity': column.name} } if it counts plays "
            f"or units, or columns={ {'rating': column.name} } if it is a rating"
        )
    low, high = core.ends
    if apart.total > _RARE * seen.total:
        markers = ", ".join(f"{value:g}" for value in apart.values)
        raise InputError(
            f"{column.source}: {apart.total / seen.total:.0%} of the ratings are {apart}, and the "
            f"rest run from {low:g} to {high:g}: give unrated=[{markers}] if that means not rated, "
            f"or scale=({seen.ends[0]:g}, {seen.ends[1]:g}) if it is a rating"
        )
    if options.zero is None and _has_too_many_zeros(core):
        raise InputError(
            f"{column.source}: {core.counts[0] / seen.total:.0%} of the ratings are 0 on a scale "
            f"up to {high:g}: give zero='unrated' if 0 means not rated, or zero='rating' if it is "
            "the lowest rating"
        )
    is_sure = apart.total or (high in (5, 10) and core.is_stepped and core.total >= 20)
    if low >= 0 and high <= 10:  # a usual scale is whole even if nobody used one of its ends
        low, high = min(low, 1.0), 5.0 if 4 < high < 5 else 10.0 if high > 7 else high
    return low, high, 0 if is_sure else max(high - low, 9)


def _apart(seen: Histogram) -> NDArray[np.bool_]:
    """Which values lie off the usual scale that the others keep to."""
    values, (low, high) = seen.values, seen.ends
    is_lone_negative = (values < 0).sum() == 1 and low.is_integer() and high > 2 and high != -low
    is_marker = (values < 0) & is_lone_negative
    for least, most in _USUAL_RANGES:
        is_outside = (values < least) | (values > most) | is_marker
        inside, outside = seen.where(~is_outside), seen.where(is_outside)
        if len(inside.values) < 2:
            continue
        first, last = inside.ends
        gaps = np.maximum(first - outside.values, outside.values - last)
        is_far = (gaps > last - first) & ((abs(outside.values) > 10) | (seen.total >= 100))
        share = outside.total / seen.total
        are_few = share <= _RARE or len(outside.values) < min(4, len(inside.values))
        if are_few and (is_far | is_marker[is_outside]).all():
            return is_outside
        if share <= _RARE / 10 and inside.is_stepped and last == most:
            return is_outside
    return np.zeros(len(values), bool)


def _are_counts(seen: Histogram, is_third: bool) -> bool:
    """Ratings spread over their scale. Counts pile up at its foot, with a long tail."""
    low, high = seen.ends
    if low < 0 or (seen.values % 1).any():
        return False
    has_tail = high > 10 and len(seen.values) > 5 and seen.median - low < (high - low) / 10
    are_mostly_one = low == seen.median == 1 and high > 2 and seen.total >= 50
    return has_tail or (is_third and (are_mostly_one or high > 100))


def _has_too_many_zeros(seen: Histogram) -> bool:
    """Few people give the lowest rating, so a heap of zeros may be books on a shelf."""
    if seen.ends[0] != 0 or seen.ends[1] <= 2:
        return False
    zeros, next_up = seen.counts[:2]
    stands_out = zeros - next_up > 3 * math.sqrt(zeros + next_up) and zeros > seen.total / 50
    is_heap = zeros >= max(0.3 * seen.total, 2 * next_up)  # enough in a file too small to be sure
    return bool(zeros > seen.total / 2 or ((stands_out or is_heap) and seen.is_stepped))
