"""A sparse matrix cut into shards, so that the same stage code runs on threads or on a cluster.

A stage never reads the whole matrix. It maps a task over the shards, and combines the results.
For that to work on a cluster, a task is a module-level function, takes picklable arguments, and
returns what it computed: a change to an argument may never reach the caller.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from recsql.kernels.arrays import Flags, Longs, Shard, joined
from recsql.kernels.sparse import group_rows
from recsql.runtime.threads import thread_map


class Matrix(ABC):
    """Shard s holds rows `bounds[s]` to `bounds[s + 1]`. A shard or a row may be empty.

    A shard is a `Shard`, or the `Events` of the log, which has the same fields and more.
    """

    bounds: Longs
    n_columns: int

    @property
    def n_rows(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def counts(self) -> Longs:
        """The number of entries in each row."""
        return np.concatenate(self.map(_row_counts))

    def column_counts(self) -> Longs:
        return np.sum(self.map(_column_counts, self.n_columns), axis=0)

    @abstractmethod
    def map[T](
        self, task: Callable[..., T], *shared: Any, each: Sequence[tuple[Any, ...]] | None = None
    ) -> list[T]:
        """`task(shard, *each[s], *shared)` for every shard s, in parallel; results in order."""

    @abstractmethod
    def transform(
        self, task: Callable[..., Any], *shared: Any, bounds: Longs | None = None
    ) -> Matrix:
        """The matrix whose shards are `task(shard, *shared)`, over the same rows or `bounds`."""

    @abstractmethod
    def transposed(self) -> Matrix:
        """The transpose, cut into shards of its own."""

    @abstractmethod
    def shards(self) -> Iterable[Shard]:
        """The shards, one at a time."""

    @abstractmethod
    def whole(self) -> Shard:
        """Every row, as a shared argument of `map`, for a task that looks beyond its shard."""


class LocalMatrix(Matrix):
    """Shards in this process's memory, worked on by threads."""

    def __init__(self, shards: list[Any], n_columns: int) -> None:
        self._shards = shards
        self.bounds = np.cumsum([0, *(shard.n_rows for shard in shards)])
        self.n_columns = n_columns

    @classmethod
    def split(cls, whole: Any, n_columns: int) -> LocalMatrix:
        bounds = shard_bounds(np.diff(whole.indptr))
        return cls([whole.slice(*rows) for rows in pairwise(bounds.tolist())], n_columns)

    def map[T](
        self, task: Callable[..., T], *shared: Any, each: Sequence[tuple[Any, ...]] | None = None
    ) -> list[T]:
        return map_shards(self._shards, each, task, shared)

    def transform(
        self, task: Callable[..., Any], *shared: Any, bounds: Longs | None = None
    ) -> Matrix:
        return LocalMatrix(self.map(task, *shared), self.n_columns)

    def transposed(self) -> Matrix:
        return LocalMatrix.split(transpose(self._shards, self.n_columns), self.n_rows)

    def shards(self) -> Iterable[Shard]:
        return self._shards

    def whole(self) -> Shard:
        entries = joined((shard.columns, shard.values) for shard in self._shards)
        return Shard(0, np.concatenate([[0], np.cumsum(self.counts)]), *entries)


def map_shards[T](
    shards: list[Shard],
    each: Sequence[tuple[Any, ...]] | None,
    task: Callable[..., T],
    shared: tuple[Any, ...],
) -> list[T]:
    pairs = zip(shards, each or [()] * len(shards), strict=True)
    return thread_map(task, [(shard, *own, *shared) for shard, own in pairs])


def shard_bounds(counts: Longs) -> Longs:
    """Where to cut rows into shards of equal work. It depends on the data alone, not on threads."""
    entries = int(counts.sum())
    n_shards = 2 ** round(np.log2(max(1.0, entries**0.5 / 200)))
    cuts = np.searchsorted(np.cumsum(counts), np.arange(1, n_shards) * entries / n_shards)
    return np.concatenate([[0], cuts, [len(counts)]]).astype(np.int64)


def transpose(shards: Sequence[Shard], n_columns: int) -> Shard:
    columns = np.concatenate([shard.columns for shard in shards])
    rows = np.concatenate([shard.rows() for shard in shards])
    values = np.concatenate([shard.values for shard in shards])
    return Shard(0, *group_rows(columns, rows, values, n_columns))


def only_rows(shard: Shard, wanted: Flags) -> Shard:
    """The shard with every other row emptied. `wanted` covers the whole matrix."""
    own = wanted[shard.first : shard.first + shard.n_rows]
    return shard if own.all() else shard.keep(np.repeat(own, np.diff(shard.indptr)))


def _row_counts(shard: Shard) -> Longs:
    return np.diff(shard.indptr)


def _column_counts(shard: Shard, n_columns: int) -> Longs:
    return np.bincount(shard.columns, minlength=n_columns)
