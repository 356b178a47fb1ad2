"""Low-rank approximations: of a sharded matrix's pattern, and of a product of two tables."""

import numpy as np
from scipy.sparse import csr_array

from recsql.arrays import Doubles, Floats, Shard
from recsql.matrix import Matrix

_NEGLIGIBLE = 1e-6


def pattern_svd(
    matrix: Matrix,
    transposed: Matrix,
    row_weights: Floats,
    column_weights: Floats,
    rank: int,
    seed: int,
) -> Floats:
    """U·S of the truncated SVD of the matrix with row weight × column weight for each entry.

    Found by subspace iteration from a random start.
    """
    random = np.random.default_rng(seed)
    right = random.standard_normal((matrix.n_columns, rank + 8), np.float32)
    for _ in range(3):
        left = row_weights[:, None] * _times(matrix, column_weights[:, None] * right)
        right = column_weights[:, None] * _times(transposed, row_weights[:, None] * left)
        axes, lengths = principal_axes(right)
        right = right @ (axes / lengths).astype(np.float32)
    left = row_weights[:, None] * _times(matrix, column_weights[:, None] * right)
    return left @ principal_axes(left)[0][:, :rank].astype(np.float32)


def principal_axes(table: Floats) -> tuple[Doubles, Doubles]:
    """V and S of a tall table's SVD, largest first, without the directions it does not span."""
    squares, axes = np.linalg.eigh((table.T @ table).astype(np.float64))
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares.max(initial=0))[::-1]
    return axes[:, kept], np.sqrt(squares[kept])


def balance(left: Floats, right: Floats, rank: int) -> tuple[Floats, Floats]:
    """A and B such that left·A and right·B are U·√S and V·√S in the truncated SVD of left·rightᵀ."""
    left_axes, left_lengths = principal_axes(left)
    right_axes, right_lengths = principal_axes(right)
    core = (left_axes * left_lengths).T @ (right_axes * right_lengths)
    u, values, vt = np.linalg.svd(core, full_matrices=False)
    roots = np.sqrt(values[:rank])
    return (
        ((left_axes / left_lengths) @ u[:, :rank] * roots).astype(np.float32),
        ((right_axes / right_lengths) @ vt[:rank].T * roots).astype(np.float32),
    )


def _times(matrix: Matrix, table: Floats) -> Floats:
    return np.concatenate(matrix.map(_pattern_times, table))


def _pattern_times(shard: Shard, table: Floats) -> Floats:
    entries = (np.ones_like(shard.values), shard.columns, shard.indptr)
    return csr_array(entries, shape=(shard.n_rows, len(table))) @ table
