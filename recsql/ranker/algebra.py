"""Dense products and inverses as short tasks on the thread pool, for use with BLAS on one thread.

LAPACK's own inverse holds the GIL for seconds, which shuts out Ctrl-C, and BLAS threads round
differently for each thread count and crawl on a busy machine.
"""

import numpy as np

from recsql.arrays import Floats
from recsql.parallel import row_ranges, thread_map

ROWS_PER_TASK = 256
SMALL_MATRIX = 64


def product(left: Floats, right: Floats) -> Floats:
    result = np.empty((len(left), right.shape[1]), np.float32)
    ranges = row_ranges(len(left), ROWS_PER_TASK)
    thread_map(_multiply, [(left[low:high], right, result[low:high]) for low, high in ranges])
    return result


def inverse(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix, which is overwritten on the way."""
    _invert_cholesky_factor(matrix)
    return product(matrix.T, matrix)


def _multiply(left: Floats, right: Floats, result: Floats) -> None:
    # Skipping the zero columns at either end halves the work on a triangular matrix.
    used = np.flatnonzero(left.any(axis=0))
    span = slice(used[0], used[-1] + 1) if len(used) else slice(0)
    np.matmul(left[:, span], right[span], out=result)


def _invert_cholesky_factor(matrix: Floats) -> None:
    """Replace L·Lᵀ with L⁻¹, by halves. Halving the inverse itself is unstable in float32."""
    if len(matrix) <= SMALL_MATRIX:
        matrix[:] = np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
        return
    half = len(matrix) // 2
    first, second = matrix[:half, :half], matrix[half:, half:]
    _invert_cholesky_factor(first)
    across = product(first, matrix[:half, half:])
    second -= product(across.T, across)
    _invert_cholesky_factor(second)
    np.negative(product(second, product(first.T, across).T), out=matrix[half:, :half])
    matrix[:half, half:] = 0
