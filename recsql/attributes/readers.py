"""Turning a column of each kind into attributes with nominal values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from recsql.attributes.cells import TRUE, Cells
from recsql.attributes.kinds import is_near_unique, separator
from recsql.attributes.table import TABLED_VALUES
from recsql.kernels.arrays import Doubles, Longs

BINS = 10
MOST_UNBINNED = 32
MOST_PARTS = 5
LONG_LIST = 3
MOST_VALUES_IN_A_ROW = 50


class Attribute(NamedTuple):
    """Row `rows[c]` holds the value `labels[codes[c]]`."""

    name: str
    rows: Longs
    codes: Longs
    labels: pl.Series
    position: Doubles


def one_hot(columns: dict[str, Cells]) -> Attribute:
    """Yes/no columns as one attribute, whose values are the names of the columns that say yes."""
    rows = [
        cells.rows[cells.keys.is_in(TRUE).to_numpy()[cells.codes]] for cells in columns.values()
    ]
    codes = np.repeat(np.arange(len(rows)), [len(yeses) for yeses in rows])
    return _attribute("flags", np.concatenate(rows), codes, pl.Series(list(columns)))


def _attribute(
    name: str, rows: Longs, codes: Longs, labels: pl.Series, position: Doubles | None = None
) -> Attribute:
    """An attribute with no value twice in a row."""
    if np.any(np.diff(rows) <= 0):
        rows, codes = np.divmod(np.unique(rows * len(labels) + codes), len(labels))
    position = np.full(len(labels), np.nan) if position is None else position
    return Attribute(name, rows, codes, labels, position)


def trimmed(attribute: Attribute) -> Attribute:
    """Long lists without their rare values, as comparing two lists costs their lengths' product."""
    rows, codes = attribute.rows, attribute.codes
    if np.all(np.diff(rows) > 0):
        return attribute
    rank = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
    order = np.lexsort((rank, rows))
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < MOST_VALUES_IN_A_ROW]
    if len(rows) > LONG_LIST * np.count_nonzero(np.bincount(rows)):
        kept = kept[rank[kept] < TABLED_VALUES]
    return attribute._replace(rows=rows[kept], codes=codes[kept])


def _category(name: str, cells: Cells) -> list[Attribute]:
    return [_attribute(name, cells.rows, cells.codes, cells.texts)]


def _list(name: str, cells: Cells) -> list[Attribute]:
    return _category(name, cells.rewritten(cells.split(separator(cells))))


def _parts(name: str, cells: Cells) -> list[Attribute]:
    """Each part with all that follow it, so that Portland, Maine is not Portland, Oregon."""
    split = cells.split(",")
    usual = int(np.bincount(split.list.len().cast(pl.Int64), cells.counts, minlength=1).argmax())
    attributes = []
    for size in range(min(usual, MOST_PARTS), 0, -1):
        tail = split.list.tail(size)
        known = np.zeros(len(tail), np.bool_)
        known[Cells.of(tail.list.first()).rows] = True
        part = cells.rewritten(tail.list.join(", ").scatter(np.flatnonzero(~known), None))
        if not is_near_unique(part):
            attributes += _category(f"{name} (part {usual - size + 1})", part)
    return attributes


def _number(name: str, cells: Cells) -> list[Attribute]:
    return _binned(name, cells, cells.numbers(), lambda number: f"{number:.10g}")


def _date(name: str, cells: Cells) -> list[Attribute]:
    return _binned(name, cells, cells.days(), lambda day: str(np.datetime64(int(day), "D")))


def _title_year(name: str, cells: Cells) -> list[Attribute]:
    return _number(f"{name} (year)", cells.rewritten(cells.title_years()))


def _binned(
    name: str, cells: Cells, numbers: Doubles, spell: Callable[[float], str]
) -> list[Attribute]:
    """Bins of about equal size. Equal numbers share a bin; a few repeated ones get one each."""
    readable = ~np.isnan(numbers)[cells.codes]
    if not readable.any():
        return []
    levels, level_of = np.unique(numbers, return_inverse=True)
    levels, held = levels[~np.isnan(levels)], level_of[cells.codes[readable]]
    shares = np.bincount(held) / len(held)
    quantiles = np.cumsum(shares) - shares / 2
    if len(levels) <= min(MOST_UNBINNED, max(2, len(held) / 2)):
        bin_of = np.arange(len(levels))
    else:
        bins = min(BINS, round(len(held) ** 0.5))
        bin_of = np.unique((quantiles * bins).astype(np.int64), return_inverse=True)[1]
    starts = np.flatnonzero(np.diff(bin_of, prepend=-1))
    labels = [
        spell(run[0]) if len(run) == 1 else f"{spell(run[0])} to {spell(run[-1])}"
        for run in np.split(levels, starts[1:])
    ]
    position = np.bincount(bin_of, shares * quantiles) / np.bincount(bin_of, shares)
    return [_attribute(name, cells.rows[readable], bin_of[held], pl.Series(labels), position)]


READERS: dict[str, Callable[[str, Cells], list[Attribute]]] = {
    "category": _category,
    "list": _list,
    "parts": _parts,
    "number": _number,
    "date": _date,
    "title_year": _title_year,
}
KINDS = [*READERS, "one_hot", "vector", "label", "ignore"]
