"""Many small ridge regressions, each on its own few columns of one table of overlaps."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs


@njit(cache=True, nogil=True, fastmath={"contract", "reassoc"})
def refine(
    overlap: Floats,
    ridge: Floats,
    indptr: Longs,
    sources: Ints,
    wanted: Floats,
    weights: Floats,
    sweeps: int,
) -> None:
    """Move each run of `weights` toward (overlap + ridge)[S, S]⁻¹ · wanted, by Gauss-Seidel.

    S is the run's `sources`.
    """
    longest = 0
    for run in range(len(indptr) - 1):
        longest = max(longest, indptr[run + 1] - indptr[run])
    room = np.empty(longest * longest, np.float32)
    for run in range(len(indptr) - 1):
        first, stop = indptr[run], indptr[run + 1]
        chosen, own, size = sources[first:stop], weights[first:stop], np.uint64(stop - first)
        for row in range(size):
            for column in range(row + np.uint64(1)):
                value = overlap[np.uint32(chosen[row]), np.uint32(chosen[column])]
                room[row * size + column] = room[column * size + row] = value
            room[row * size + row] += ridge[chosen[row]]
        for _ in range(sweeps):
            for row in range(size):
                missing = wanted[first + np.int64(row)]
                for column in range(size):
                    missing -= room[row * size + column] * own[column]
                own[row] += missing / room[row * size + row]
