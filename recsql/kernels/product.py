"""A sparse matrix times a dense one."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.simd import CACHED_FLOATS, WIDTH, prefetch

ENTRIES_AHEAD = 8


@njit(cache=True, nogil=True, fastmath={"contract"})
def multiply(indptr: Longs, columns: Ints, values: Floats, dense: Floats) -> Floats:
    """`dense` must be C-contiguous."""
    width = dense.shape[1]
    product = np.zeros((len(indptr) - 1, width), np.float32)
    fetched = len(columns) - ENTRIES_AHEAD if dense.size > CACHED_FLOATS else 0
    for row in range(len(product)):
        for entry in range(indptr[row], indptr[row + 1]):
            if entry < fetched:
                ahead = columns[np.uint64(entry + ENTRIES_AHEAD)] * width
                for lane in range(0, width + 1, WIDTH):
                    prefetch(dense, ahead + lane)
            column, value = np.uint32(columns[np.uint64(entry)]), values[np.uint64(entry)]
            for lane in range(width):
                product[row, lane] += value * dense[column, lane]
    return product
