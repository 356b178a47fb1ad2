"""Dense products and inverses as short tasks on the thread pool, for use with BLAS on one thread.

SciPy's Cholesky inverse takes as much work, but holds the GIL for seconds, which shuts out Ctrl-C.
It gets a second core only from BLAS threads, which round differently for each thread count.
"""

import itertools
from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Floats
from recsql.runtime.threads import row_ranges, thread_map

TILE = 384
SMALL_MATRIX = 64


def product(left: Floats, right: Floats, *, symmetric: bool = False) -> Floats:
    """left · right, a tile to a task. A triangular side halves the work, as does symmetry."""
    result = np.empty((len(left), right.shape[1]), np.float32)

    def fill(rows: _Strip, columns: _Strip) -> None:
        span = slice(max(rows.first, columns.first), min(rows.stop, columns.stop))
        tile = result[rows.lines, columns.lines]
        np.matmul(left[rows.lines, span], right[span, columns.lines], out=tile)
        if symmetric and rows.lines != columns.lines:
            result[columns.lines, rows.lines] = tile.T

    tiles = itertools.product(_strips(left), _strips(right.T))
    thread_map(fill, [(a, b) for a, b in tiles if not symmetric or a.lines.start <= b.lines.start])
    return result


def inverse(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix, which is overwritten on the way."""
    _invert_cholesky_factor(matrix)
    return product(matrix.T, matrix, symmetric=True)


class _Strip(NamedTuple):
    """Some rows of a matrix, which are zero outside the columns `first` to `stop`."""

    lines: slice
    first: int
    stop: int


def _strips(matrix: Floats) -> list[_Strip]:
    strips = []
    for low, high in row_ranges(len(matrix), TILE):
        used = np.flatnonzero(matrix[low:high].any(axis=0))
        ends = (used[0], used[-1] + 1) if len(used) else (0, 0)
        strips.append(_Strip(slice(low, high), *ends))
    return strips


def _invert_cholesky_factor(matrix: Floats) -> None:
    """Replace L·Lᵀ with L⁻¹, by halves. Halving the inverse itself is unstable in float32."""
    if len(matrix) <= SMALL_MATRIX:
        matrix[:] = np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
        return
    half = len(matrix) // 2
    first, second = matrix[:half, :half], matrix[half:, half:]
    _invert_cholesky_factor(first)
    across = product(first, matrix[:half, half:])
    second -= product(across.T, across, symmetric=True)
    _invert_cholesky_factor(second)
    np.negative(product(second, product(first.T, across).T), out=matrix[half:, :half])
    matrix[:half, half:] = 0
