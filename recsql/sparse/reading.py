"""From the rows of a query to the shards of a matrix, sorting one shard at a time."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation as Relation
from numpy.typing import NDArray

from recsql.runtime.threads import thread_map
from recsql.sparse.matrix import LocalMatrix, shard_bounds

ROWS_PER_BATCH = 250_000

# A shard from its sorted columns, its first row and its stop row.
type Builder = Callable[[list[NDArray[Any]], int, int], Any]


def arrays_of(rows: Relation) -> list[NDArray[Any]]:
    """A batch at a time: DuckDB's allocator would keep the memory of a whole result."""
    with rows.to_arrow_reader(ROWS_PER_BATCH) as batches:
        pieces = [[np.empty(0, field.type.to_pandas_dtype())] for field in batches.schema]
        for batch in batches:
            for parts, column in zip(pieces, batch.columns, strict=True):
                parts.append(np.array(column))
    return [np.concatenate(pieces.pop(0)) for _ in range(len(pieces))]


def built(table: pa.Table, build: Builder, start: int, stop: int) -> Any:
    table = table.combine_chunks().sort_by([(name, "ascending") for name in table.column_names])
    return build([np.array(column) for column in table], start, stop)


def local_matrix(rows: Relation, shape: tuple[int, int], build: Builder) -> LocalMatrix:
    """The first column is the row's number."""
    columns, names = arrays_of(rows), rows.columns
    counts = np.bincount(columns[0], minlength=shape[0])
    bounds = shard_bounds(counts)
    shard_of = np.repeat(np.arange(len(bounds) - 1, dtype=np.uint16), np.diff(bounds))
    order = np.argsort(shard_of[columns[0]], kind="stable")
    firsts = np.concatenate([[0], np.cumsum(counts)])

    def shard(start: int, stop: int) -> Any:
        own = order[firsts[start] : firsts[stop]]
        return built(pa.table([column[own] for column in columns], names), build, start, stop)

    return LocalMatrix(thread_map(shard, pairwise(bounds.tolist())), shape[1])
