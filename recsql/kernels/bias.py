"""Row totals for fitting biases."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Doubles, Floats, Ints, Longs


@njit(cache=True, nogil=True)
def residual_totals(
    indptr: Longs, columns: Ints, values: Floats, expected: Doubles
) -> tuple[Doubles, float]:
    """Each row's sum of `value − expected[column]`, and the sum of squares over all rows."""
    totals = np.empty(len(indptr) - 1)
    squares = 0.0
    for row in range(len(totals)):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            residual = values[entry] - expected[np.uint32(columns[entry])]
            total += residual
            squares += residual * residual
        totals[row] = total
    return totals, squares
