"""The leading singular vectors of a sparse graph, by subspace iteration."""

import numpy as np
from numba import njit

from recsql.arrays import Floats, Ints, Longs, Shard

ITERATIONS = 8
SPARE_VECTORS = 8
VECTOR_MULTIPLE = 32


@njit(cache=True, nogil=True, fastmath={"contract"})
def multiply(indptr: Longs, columns: Ints, values: Floats, dense: Floats) -> Floats:
    """A sparse matrix times a dense one."""
    width = dense.shape[1]
    product = np.zeros((len(indptr) - 1, width), np.float32)
    for row in range(len(product)):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column, value = np.uint32(columns[entry]), values[entry]
            for lane in range(width):
                product[row, lane] += value * dense[column, lane]
    return product


def leading_coordinates(graph: Shard, transposed: Shard, dimensions: int, seed: int) -> Floats:
    """U·Σ of the graph's truncated SVD. Dimensions past the graph's rank are zero."""
    width = -(-(dimensions + SPARE_VECTORS) // VECTOR_MULTIPLE) * VECTOR_MULTIPLE
    basis = np.random.default_rng(seed).standard_normal((transposed.n_rows, width), np.float32)
    for _ in range(ITERATIONS):
        basis = _orthonormal(multiply(*transposed[1:], multiply(*graph[1:], basis)))
    rows = multiply(*graph[1:], basis)
    _, axes = np.linalg.eigh(_gram(rows))
    coordinates = rows @ axes[:, ::-1][:, :dimensions].astype(np.float32)
    # An eigenvector's sign is arbitrary; this one does not depend on rounding.
    return coordinates * np.where(np.sum(coordinates**3, axis=0) < 0, np.float32(-1), np.float32(1))


def _orthonormal(vectors: Floats) -> Floats:
    """An orthonormal basis of the columns, with zeros in place of those that add nothing."""
    squares, axes = np.linalg.eigh(_gram(vectors))
    real = squares > 1e-10 * squares[-1]
    scale = np.divide(1, np.sqrt(np.abs(squares)), where=real, out=np.zeros_like(squares))
    root = (axes * scale) @ axes.T
    return vectors @ root.astype(np.float32)


def _gram(vectors: Floats) -> np.ndarray:
    exact = vectors.astype(np.float64)
    return exact.T @ exact
