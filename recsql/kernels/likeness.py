"""How alike pairs of items are, by what describes them."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.best import offer, pack, sort_heap


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _dot(left: Floats, a: int, right: Floats, b: int) -> np.float32:
    total = np.float32(0)
    for lane in range(left.shape[1]):
        total += left[a, lane] * right[b, lane]
    return total


@njit(cache=True, nogil=True)
def pair_dots(left: Floats, rows: Ints, right: Floats, columns: Ints) -> Floats:
    """left[rows[p]] · right[columns[p]] for each pair p."""
    dots = np.empty(len(rows), np.float32)
    for pair in range(len(rows)):
        dots[pair] = _dot(left, rows[pair], right, columns[pair])
    return dots


@njit(cache=True, nogil=True)
def keep_most_alike(
    first: int,
    offers: Ints,
    terms: tuple[Longs, Ints, Floats],
    n_terms: int,
    vectors: Floats,
    coupled: Floats,
    coupling: float,
    keys: Longs,
) -> None:
    """Fill each row of `keys` with the best of that row of `offers`, where -1 is no offer, by

        (terms · terms + max(vectors · vectors, 0)²) · exp(coupling · (coupled · coupled − 1)).

    Rows count from `first`. A key holds how far its item lies after the row, going round, so that
    rows with the same ties do not all choose the same items.
    """
    indptr, columns, values = terms
    n_rows = len(indptr) - 1
    own = np.zeros(n_terms, np.float32)
    offered_to = np.full(n_rows, -1, np.int32)
    for at in range(len(offers)):
        row, heap = first + at, keys[at]
        offered_to[row] = row
        for entry in range(indptr[row], indptr[row + 1]):
            own[columns[entry]] = values[entry]
        floor = offer(heap, 0)
        for other in offers[at]:
            if other < 0 or offered_to[other] == row:
                continue
            offered_to[other] = row
            score = max(_dot(vectors, row, vectors, other), np.float32(0)) ** 2
            for entry in range(np.uint64(indptr[other]), np.uint64(indptr[other + 1])):
                score += own[np.uint32(columns[entry])] * values[entry]
            if coupled.shape[1]:
                score *= np.exp(np.float32(coupling * (_dot(coupled, row, coupled, other) - 1)))
            if score >= floor:
                floor = offer(heap, pack(score, other - row + n_rows * (other < row)))
        sort_heap(heap)
        for entry in range(indptr[row], indptr[row + 1]):
            own[columns[entry]] = 0
