"""The largest entries in each row of a product of two sparse matrices."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.best import offer, pack, sort_heap


@njit(cache=True, nogil=True)
def keep_best_products(
    first: int,
    left: tuple[Longs, Ints, Floats],
    right: tuple[Longs, Ints, Floats],
    window: tuple[Ints, Floats, Ints],
    scale: Floats,
    kept: tuple[Longs, Longs],
) -> None:
    """Fill `kept`, each row's places and keys, with its largest products, best first.

    Entry (i, j) is scale[j] · Σ left[i, c] · weight · right[c + shift, j], over the window's shifts
    that stay within the run of c. Row i counts from `first`, and is never its own column.
    """
    indptr, columns, values = left
    starts, others, other_values = right
    shifts, weights, run_of = window
    places, keys = kept
    sums = np.zeros(len(scale), np.float32)
    found = np.empty(len(scale) + 1, np.int32)
    for row in range(len(indptr) - 1):
        heap, n_found = keys[places[row] : places[row + 1]], 0
        if len(heap) == 0:
            continue
        for entry in range(indptr[row], indptr[row + 1]):
            for place in range(len(shifts)):
                column = columns[entry] + shifts[place]
                if shifts[place] and not (
                    0 <= column < len(run_of) and run_of[column] == run_of[columns[entry]]
                ):
                    break
                weight = values[entry] * weights[place]
                for at in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
                    other = np.uint32(others[at])
                    found[np.uint32(n_found)] = other
                    n_found += sums[other] == 0
                    sums[other] += max(weight * other_values[at], np.float32(1e-30))
        floor = offer(heap, 0)
        for other in found[:n_found]:
            score = sums[other] * scale[other]
            sums[other] = 0
            if score >= floor and other != first + row:
                floor = offer(heap, pack(score, other))
        sort_heap(heap)
