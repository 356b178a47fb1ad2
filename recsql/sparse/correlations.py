"""Pearson correlations from the SQL macros, for the paper's form. Each shard has its own DuckDB."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from recsql.kernels.arrays import Neighbours, Shard, joined
from recsql.runtime.sqlfiles import script
from recsql.sparse.matrix import Matrix
from recsql.sparse.neighbours import affordable_rows, as_rows, row_steps
from recsql.sparse.rows import gather
from recsql.store.resources import scratch_database

# A step costs SQL some twenty times what it costs the kernel, so its budget is smaller.
FREE_STEPS = 1_000_000_000
STEPS_PER_ENTRY = 50
PAIRS_PER_QUERY = 500_000
BYTES_PER_THREAD = 400 * PAIRS_PER_QUERY


def sql_neighbours(matrix: Matrix, k: int, shrinkage: float = 0.0) -> Neighbours:
    """What `pearson_neighbours` gives, with the negative weights too."""
    budget = FREE_STEPS + STEPS_PER_ENTRY * int(matrix.counts.sum())
    candidates = np.flatnonzero(affordable_rows(matrix, budget))
    others = _cells(gather(matrix, candidates))
    others = others.set_column(0, "number", pa.array(candidates[others["number"]]))
    width = max(1, min(k, matrix.n_rows - 1))
    return Neighbours(*joined(matrix.map(_best, others, matrix.n_columns, width, shrinkage, True)))


def sql_between(rows: Shard, others: Shard, n_columns: int) -> Shard:
    """What `pearson_between` gives."""
    numbered = _cells(others._replace(first=0))
    return as_rows(_best(rows, numbered, n_columns, max(1, others.n_rows), 0.0, False), rows.first)


def _best(
    rows: Shard, others: pa.Table, n_columns: int, k: int, shrinkage: float, skip_self: bool
) -> Neighbours:
    shape = rows.n_rows, k
    found = Neighbours(np.full(shape, -1, np.int32), np.zeros(shape, np.float32))
    steps = row_steps(rows, np.bincount(others["meeting"], minlength=n_columns))
    batch_of = np.cumsum(np.minimum(steps, len(others["number"].unique()))) // PAIRS_PER_QUERY
    starts = np.unique(batch_of, return_index=True)[1].tolist()
    # The macro pairs a number with larger ones, so the others come after every row.
    shift = rows.first + rows.n_rows
    arguments = {"shift": shift, "shrinkage": shrinkage, "skip_self": skip_self, "k": k}
    with scratch_database({"threads": 1}) as con:
        con.execute("CREATE SCHEMA recsql;" + script("macros/similarity/install"))
        con.register("others", others)
        con.execute(script("queries/sparse/shifted_rights"), [shift])
        for start, stop in pairwise([*starts, rows.n_rows]):
            con.register("lefts", _cells(rows.slice(start, stop)))
            best = con.execute(script("queries/sparse/correlations"), arguments).fetchnumpy()
            places = best["a"] - rows.first, best["place"]
            found.index[places], found.weight[places] = best["b"], best["weight"]
    return found


def _cells(shard: Shard) -> pa.Table:
    ratings = shard.values.astype(np.float64)
    return pa.table({"number": shard.rows(), "meeting": shard.columns, "rating": ratings})
