"""Each row's most similar rows by Pearson correlation, without a table of all pairs."""

from typing import NamedTuple

import numpy as np

from recsql.kernels import pearson
from recsql.kernels.arrays import Flags, Ints, Longs, Neighbours, Shard, joined
from recsql.sparse.matrix import Matrix, only_rows, transpose

# A step adds one common column to one pair. Past this budget, only the fullest rows are candidates.
FREE_STEPS = 2_000_000_000
STEPS_PER_ENTRY = 1000
# Anything less is the rounding of a zero correlation.
SMALLEST_WEIGHT = 1e-8


class _Search(NamedTuple):
    k: int
    shrinkage: float
    centred: bool
    positive: bool


def pearson_neighbours(
    matrix: Matrix, k: int, shrinkage: float = 0.0, *, centred: bool = True, positive: bool = True
) -> Neighbours:
    """Each row's `k` best neighbours, weighing pcc × common / (common + shrinkage).

    pcc is that of `recsql.user_pcc`: it needs two common columns, and variance in both rows.
    Values that are already residuals can skip the centring on the pair's means (`centred=False`).
    Only weights above zero are kept, unless `positive=False`. Ties go to the lower row, and the
    result is narrower than `k` when there are not that many other rows.
    """
    usable = affordable_rows(matrix, FREE_STEPS + STEPS_PER_ENTRY * int(matrix.counts.sum()))
    candidates = np.flatnonzero(usable).astype(np.int32)
    search = _Search(max(1, min(k, matrix.n_rows - 1)), float(shrinkage), centred, positive)
    by_column = matrix.transform(only_rows, usable).transposed().whole()
    parts = matrix.map(_shard_neighbours, by_column, candidates, search)
    return Neighbours(*joined(parts))


def pearson_between(rows: Shard, others: Shard, n_columns: int) -> Shard:
    """Every defined correlation of `rows` with a few `others`, which become the columns."""
    search = _Search(max(1, others.n_rows), 0.0, centred=True, positive=False)
    by_column = transpose([others._replace(first=0)], n_columns)
    nobody = np.full(rows.n_rows, -1, np.int32)
    found = _search(rows, nobody, by_column, np.arange(others.n_rows, dtype=np.int32), search)
    return as_rows(found, rows.first)


def as_rows(found: Neighbours, first: int) -> Shard:
    order = np.argsort(found.index, axis=1)
    index = np.take_along_axis(found.index, order, axis=1).ravel()
    weight = np.take_along_axis(found.weight, order, axis=1).ravel()
    return Shard(first, np.arange(len(order) + 1) * order.shape[1], index, weight).keep(index >= 0)


def affordable_rows(matrix: Matrix, budget: int) -> Flags:
    """The rows that may be neighbours: as many as the budget pays for, the fullest first."""
    counts = matrix.counts
    column_counts = sum(matrix.map(_column_counts, matrix.n_columns))
    steps = np.concatenate(matrix.map(row_steps, column_counts))
    fullest = np.argsort(-counts, kind="stable")
    affordable = np.cumsum(steps[fullest]) <= budget
    usable = np.zeros(matrix.n_rows, np.bool_)
    usable[fullest[affordable]] = True
    return usable & (counts >= 2)


def _column_counts(shard: Shard, n_columns: int) -> Longs:
    """How many rows that can have a neighbour each column holds."""
    counts = np.diff(shard.indptr)
    return np.bincount(shard.columns[np.repeat(counts >= 2, counts)], minlength=n_columns)


def row_steps(shard: Shard, column_counts: Longs) -> Longs:
    """What it costs to compare each row with all rows."""
    running = np.concatenate([[0], np.cumsum(column_counts.take(shard.columns))])
    return np.diff(running[shard.indptr])


def _shard_neighbours(
    shard: Shard, by_column: Shard, candidates: Ints, search: _Search
) -> Neighbours:
    itself = np.arange(shard.first, shard.first + shard.n_rows, dtype=np.int32)
    return _search(shard, itself, by_column, candidates, search)


def _search(
    rows: Shard, itself: Ints, by_column: Shard, candidates: Ints, search: _Search
) -> Neighbours:
    heaps = np.full((rows.n_rows, search.k), pearson.EMPTY)
    sums = pearson.empty_sums(int(candidates.max(initial=0)) + 1)
    above = SMALLEST_WEIGHT if search.positive else -np.inf
    weighing = search.shrinkage, search.centred, above
    pearson.keep_best(rows[1:], by_column[1:], candidates, itself, *weighing, sums, heaps)
    return pearson.unpack(heaps)
