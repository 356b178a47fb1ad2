"""Low-rank approximations: of a matrix known by its products, and of a product of two tables."""

from collections.abc import Callable

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Shard
from recsql.kernels.product import multiply
from recsql.kernels.simd import WIDTH
from recsql.sparse.matrix import Matrix

PATTERN_STEPS = 3
SPARE_RANK = 8
_NEGLIGIBLE = 1e-6  # of the largest squared singular value, where float32 runs out

Product = Callable[[Floats], Floats]


def truncated_svd(
    times: Product, transposed_times: Product, n_columns: int, rank: int, steps: int, seed: int
) -> tuple[Floats, Floats]:
    """U·S and V·S of a matrix, by subspace iteration. One of lower rank gives fewer columns."""
    width = min(-(-(rank + SPARE_RANK) // WIDTH) * WIDTH, n_columns)
    start = np.random.default_rng(seed).standard_normal((n_columns, width), np.float32)
    right, values = leading_vectors(times, transposed_times, start, rank, steps)
    return times(right), right * values


def leading_vectors(
    times: Product, transposed_times: Product, right: Floats, rank: int, steps: int
) -> tuple[Floats, Floats]:
    """V and S, from a first guess `right` at the space that V spans."""
    for _ in range(steps):
        right = transposed_times(orthonormal(times(right)))
        axes, values = principal_axes(right)
        right = right @ (axes / values).astype(np.float32)
    return np.ascontiguousarray(right[:, :rank]), values[:rank].astype(np.float32)


def pattern_svd(
    matrix: Matrix, transposed: Matrix, damping: float, rank: int, seed: int
) -> tuple[Floats, Floats]:
    """`truncated_svd` of who rated what. The matrix's values are ignored:

    an entry counts as (entries in its row × entries in its column) ^ −damping.
    """
    rows, columns = (
        np.maximum(side.counts, 1).astype(np.float32)[:, None] ** -damping
        for side in (matrix, transposed)
    )
    return truncated_svd(
        lambda right: rows * pattern_product(matrix, columns * right),
        lambda left: columns * pattern_product(transposed, rows * left),
        matrix.n_columns,
        rank,
        PATTERN_STEPS,
        seed,
    )


def pattern_product(matrix: Matrix, table: Floats) -> Floats:
    """For each row of the matrix, the sum of the table's rows at its columns."""
    return np.concatenate(matrix.map(_pattern_times, np.ascontiguousarray(table)))


def principal_axes(table: Floats) -> tuple[Doubles, Doubles]:
    """V and S of a tall table's SVD, largest first, without the directions it does not span."""
    squares, axes = np.linalg.eigh((table.T @ table).astype(np.float64))
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares.max(initial=0))[::-1]
    return axes[:, kept], np.sqrt(squares[kept])


def balanced(left: Floats, right: Floats, rank: int) -> tuple[Floats, Floats]:
    """U·√S and V·√S of the truncated SVD of left · rightᵀ, which is never formed."""
    left_axes, left_values = principal_axes(left)
    right_axes, right_values = principal_axes(right)
    core = (left_axes * left_values).T @ (right_axes * right_values)
    u, values, vt = np.linalg.svd(core, full_matrices=False)
    roots = np.sqrt(values[:rank])
    return (
        left @ ((left_axes / left_values) @ u[:, :rank] * roots).astype(np.float32),
        right @ ((right_axes / right_values) @ vt[:rank].T * roots).astype(np.float32),
    )


def orthonormal(table: Floats) -> Floats:
    axes, values = principal_axes(table)
    return table @ (axes / values).astype(np.float32)


def _pattern_times(shard: Shard, table: Floats) -> Floats:
    return multiply(shard.indptr, shard.columns, np.ones_like(shard.values), table)
