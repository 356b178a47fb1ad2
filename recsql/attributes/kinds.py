"""Deciding how to read a column, from its name and its cells."""

import re
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from recsql.attributes.cells import FALSE, TRUE, Cells
from recsql.kernels.arrays import Doubles

MOST = 0.9
NEAR_UNIQUE = 0.8
NEAR_UNIQUE_IF_NAMED = 0.5
FEW_VALUES = 20
FEWEST_ONE_HOT = 3
LONG_LIST_OF_NUMBERS = 8
FEWEST_WORDS_IN_PROSE = 5
SEPARATORS = "|;,>/"
_WEB_ADDRESS = r"^(https?://|www\.)|^\S+\.(com|org|net)([./]\S*)?$"
_CODE_WORDS = {"id", "zip", "zipcode", "postcode", "code", "isbn", "sku", "ean", "phone", "fax"}
_TEXT_WORDS = {"title", "name", "description"}
_LABEL_WORDS = _CODE_WORDS | _TEXT_WORDS | {"address", "email"}


class Verdict(NamedTuple):
    kind: str
    reason: str


_ADDRESSES = Verdict("label", "web or mail addresses")
_ROW_NUMBERS = Verdict("label", "row numbers")


def verdicts(columns: dict[str, Cells], n_rows: int) -> dict[str, Verdict]:
    """How to read each column of a table."""
    one_hot = _one_hot_columns(columns, n_rows)
    in_run = Verdict("one_hot", "one of a run of yes/no columns that are mostly no")
    found = {
        name: in_run if name in one_hot else _verdict(name, cells, n_rows)
        for name, cells in columns.items()
    }
    # The same year twice would outweigh every other attribute.
    if any(_is_release_date(name, verdict) for name, verdict in found.items()):
        repeat = Verdict("label", "few rows share a value, and another column gives the year")
        found |= {name: repeat for name in found if found[name].kind == "title_year"}
    return found


def is_near_unique(cells: Cells, limit: float = NEAR_UNIQUE) -> bool:
    """Whether too few cells share a text. Among few texts, one repeat is enough."""
    distinct, total = len(cells.texts), len(cells.codes)
    return distinct == total or distinct > max(limit * total, FEW_VALUES)


def is_yes_or_no(cells: Cells) -> bool:
    return 0 < len(cells.keys) <= len(TRUE + FALSE) and set(cells.keys) <= {*TRUE, *FALSE}


def separator(cells: Cells) -> str:
    """The separator that the most texts hold."""
    return max(SEPARATORS, key=lambda mark: cells.keys.str.contains(mark, literal=True).sum())


def holds_words(name: str, cells: Cells, verdict: Verdict) -> bool:
    """Whether a column is a title or prose, even one that the variants of a product repeat."""
    if verdict.kind in ("label", "title_year"):
        is_code = _last_word(name) in _CODE_WORDS and verdict.reason != "overridden"
        return not is_code and verdict not in (_ADDRESSES, _ROW_NUMBERS)
    if verdict.kind not in ("category", "list", "parts"):
        return False
    is_long = cells.keys.str.count_matches(" ", literal=True) >= FEWEST_WORDS_IN_PROSE - 1
    return _last_word(name) in _TEXT_WORDS or cells.share(is_long) > 0.5


def _last_word(name: str) -> str:
    return "".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)[-1:]).lower()


def _is_release_date(name: str, verdict: Verdict) -> bool:
    return verdict.kind in ("number", "date") and bool(re.search("year|releas|publi", name.lower()))


def _verdict(name: str, cells: Cells, n_rows: int) -> Verdict:
    if len(cells.texts) == 0:
        return Verdict("ignore", "every value is missing")
    if len(cells.texts) == 1 and cells.n_rows == n_rows:
        return Verdict("ignore", "every row has the same value")
    if is_yes_or_no(cells):
        return Verdict("category", "yes or no")
    last_word = _last_word(name)
    if last_word not in _CODE_WORDS and (ordered := _ordered_verdict(cells)):
        return ordered
    if cells.share(cells.keys.str.contains(_WEB_ADDRESS)) > 0.5:
        return _ADDRESSES
    is_label = is_near_unique(
        cells, NEAR_UNIQUE_IF_NAMED if last_word in _LABEL_WORDS else NEAR_UNIQUE
    )
    if is_label and cells.share(cells.title_years().is_not_null()) > 0.5:
        return Verdict("title_year", "a label that ends in a year")
    is_title = is_label and last_word in ("title", "name")
    if not is_title and (delimited := _delimited_verdict(cells)):
        return delimited
    if is_label:
        return Verdict("label", "few rows share a value")
    if len(cells.rows) > cells.n_rows:
        return Verdict("category", "several values in a row, shared between rows")
    return Verdict("category", "values shared between rows")


def _ordered_verdict(cells: Cells) -> Verdict | None:
    has_digit = cells.keys.str.contains(r"\d")
    blank = cells.keys.is_in(["na", "none"]).to_numpy()
    if not has_digit.any() or cells.share(has_digit.to_numpy() | blank) < MOST:
        return None
    is_padded_code = cells.share(cells.keys.str.contains(r"^0\d{3,}$")) > 0.01
    numbers = cells.numbers()
    if not is_padded_code and cells.share(~np.isnan(numbers) | blank) >= MOST:
        if len(cells.rows) == len(numbers) > FEW_VALUES and _count_from_the_start(numbers):
            return _ROW_NUMBERS
        if len(cells.rows) > cells.n_rows and not np.any(numbers % 1 > 0):
            return None  # lists of whole numbers are lists of codes
        if len(cells.rows) >= LONG_LIST_OF_NUMBERS * cells.n_rows:
            return Verdict("ignore", "long lists of numbers, of unequal lengths")
        return Verdict("number", "numbers")
    has_year = cells.keys.str.contains(r"^\d{4}[-/]\d|[-/. ]\d{4}( |$)").to_numpy()
    if (
        cells.share(has_year | blank) >= MOST
        and cells.share(~np.isnan(cells.days()) | blank) >= MOST
    ):
        return Verdict("date", "dates")
    return None


def _count_from_the_start(numbers: Doubles) -> bool:
    return numbers.min() in (0, 1) and bool(np.all(np.diff(np.sort(numbers)) == 1))


def _delimited_verdict(cells: Cells) -> Verdict | None:
    mark = separator(cells)
    holding = cells.keys.str.contains(mark, literal=True).to_numpy().mean()
    # Names and prose hold the other marks too, so those need more evidence than a bar.
    if holding < (0.01 if mark == "|" else 0.2):
        return None
    split = cells.split(mark)
    pieces = cells.rewritten(split)
    if is_near_unique(pieces):
        return None
    if mark == "," and _keep_their_places(cells, split):
        return Verdict("parts", "parts in a fixed order, like city, state, country")
    if len(cells.texts) < len(pieces.texts) == split.list.len().sum():  # no piece in two texts
        return None
    if mark == "/" and len(pieces.texts) > len(cells.texts):
        return None
    return Verdict("list", f"values separated by {mark}")


def _keep_their_places(cells: Cells, split: pl.Series) -> bool:
    """Whether most cells have the same number of pieces, and each piece has its usual place."""
    sizes = split.list.len().to_numpy().astype(np.int64)
    usual = np.bincount(sizes, cells.counts).argmax()
    if usual < 2 or cells.share(sizes == usual) < MOST:
        return False
    in_place = (
        pl.LazyFrame({"piece": split, "cells": cells.counts})
        .with_columns(place=pl.int_ranges(pl.col("piece").list.len()))
        .explode("piece", "place")
        .group_by(pl.col("piece").str.to_lowercase(), "place")
        .agg(pl.sum("cells"))
        .group_by("piece")
        .agg(pl.max("cells"))
        .select(pl.sum("cells"))
    )
    return bool(in_place.collect().item() >= MOST * (cells.counts @ sizes))


def _one_hot_columns(columns: dict[str, Cells], n_rows: int) -> set[str]:
    def yeses(name: str) -> int:
        return int(columns[name].counts @ columns[name].keys.is_in(TRUE).to_numpy())

    groups = groupby(columns, lambda name: is_yes_or_no(columns[name]))
    runs = [list(names) for are_flags, names in groups if are_flags]
    return {
        name
        for run in runs
        if len(run) >= FEWEST_ONE_HOT and sum(map(yeses, run)) < len(run) * n_rows / 2
        for name in run
    }
