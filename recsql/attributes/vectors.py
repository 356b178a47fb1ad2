"""Telling a column of embeddings from a list of codes or of sizes."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from recsql.attributes.kinds import LONG_LIST_OF_NUMBERS, MOST
from recsql.kernels.arrays import Floats, Longs

SAMPLE = 200
_NAMES = re.compile(r"embed|vector|(^|_)(emb|vec)s?(_|$)")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PRINTED = rf"^\s*[\[({{]?\s*{_NUMBER}(?:[,;|\s]+{_NUMBER})+\s*[\])}}]?\s*$"


class Vectors(NamedTuple):
    """Row `rows[v]` of a table holds the vector `values[v]`."""

    rows: Longs
    values: Floats


def read_vectors(name: str, column: pl.Series, is_sure: bool) -> Vectors | None:
    """The vectors in a column of lists or of printed lists, or None if it holds something else.

    One of another length than the rest, or with a gap, counts as missing.
    """
    present = column.drop_nulls()
    sample = present.gather_every(max(len(present) // SAMPLE, 1))
    if not _are_vectors(sample, is_sure or bool(_NAMES.search(name.lower()))):
        return None
    lists = _as_lists(column)
    lengths = lists.list.len().fill_null(0).to_numpy()
    usual = int(np.bincount(lengths[lengths > 0]).argmax())
    rows = np.flatnonzero(lengths == usual)
    values = lists[rows].list.to_array(usual).to_numpy()
    whole = np.isfinite(values).all(axis=1)
    return Vectors(rows[whole], values[whole])


def _are_vectors(sample: pl.Series, is_named: bool) -> bool:
    lists = _as_lists(sample).drop_nulls()
    lengths = lists.list.len().to_numpy()
    if not lengths.any() or len(lists) < len(sample) / 2:
        return False
    counts = np.bincount(lengths[lengths > 0])
    numbers = lists.explode(empty_as_null=False).to_numpy()
    if counts.argmax() < 2 or counts.max() < MOST * counts.sum() or np.isnan(numbers).mean() > 0.5:
        return False
    if is_named or sample.dtype == pl.Array:
        return True
    is_signed = bool(np.any(numbers < 0))
    if counts.argmax() < LONG_LIST_OF_NUMBERS:  # two numbers may be a latitude and a longitude
        return is_signed and int(counts.argmax()) > 2
    are_floats = sample.dtype in (pl.List(pl.Float32), pl.List(pl.Float64))
    return is_signed or are_floats or bool(np.any(numbers % 1 > 0))


def _as_lists(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        column = column.set(~column.str.contains(_PRINTED).fill_null(False), None)
        column = column.str.extract_all(_NUMBER)
    return column.cast(pl.List(pl.Float32), strict=False)
